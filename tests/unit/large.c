/* The ways for large models, against the exact ways for small ones and against closed forms. */
#include "analysis/frequency/screen.h"
#include "numeric/band_eigen.h"
#include "support.h"
#include "system/modes/normal.h"
#include <cblas.h>
#include <lapacke.h>

static msd_frequency *certified(const msd_system *system)
{
    msd_frequency *f;
    OK(msd_frequency_new(&f, system, 0, 0, MSD_CERTIFY, &problem));
    return KEEP(frequency, f);
}

static void compare_with_direct(const msd_system *system)
{
    msd_frequency *exact = certified(system), *direct;
    OK(msd_frequency_new(&direct, system, 0, 0, MSD_SOLVE_DIRECTLY, &problem));
    KEEP(frequency, direct);
    const msd_gains *want = msd_frequency_gains(exact), *got = msd_frequency_gains(direct);
    NEAR(got->dc_gain, want->dc_gain, 1e-12);
    NEAR(got->peak_gain, want->peak_gain, 1e-9);
    NEAR(got->peak_omega, want->peak_omega, 1e-8);
    NEAR(got->bandwidth, want->bandwidth, 1e-9);
    for (int k = -12; k <= 12; k++) {
        double gain[2], phase[2];
        msd_frequency_at(exact, exp(k / 3.0), NULL, NULL, gain, phase);
        msd_frequency_at(direct, exp(k / 3.0), NULL, NULL, gain + 1, phase + 1);
        NEAR(gain[1], gain[0], 1e-10);
        WITHIN(phase[1], phase[0], 1e-7);
    }
}

/* Masses from a wall, with inerters to couple their accelerations. */
static const char *random_chain(uint64_t seed, int n, bool anchored)
{
    const char *contents =
        string_of("input f; force f on x%d; output x%d; mass 2 at x0", n, draw(&seed, 1, n));
    for (int i = 1; i <= n; i++)
        contents =
            string_of("%s\nmass %d at x%d; for j in %d..%d; spring %d from x[j] to x[j-1]\n"
                      "damper %d/10 from x[j] to x[j-1]; inerter 1/%d from x[j] to x[j-1]; end",
                      contents, draw(&seed, 1, 9), i, i, i, draw(&seed, 10, 99), draw(&seed, 5, 20),
                      draw(&seed, 2, 9));
    return string_of("%s; %s", contents, anchored ? "link x0 = ground" : "");
}

START_TEST(a_direct_response_is_the_certified_one)
{
    compare_with_direct(system_of(random_chain((uint64_t)_i, 2 + _i, true)));
}
END_TEST

START_TEST(screening_finds_the_peak_and_the_bandwidth)
{
    const msd_system *system = system_of(random_chain((uint64_t)_i, 32, true));
    for (sought what = SEEK_PEAK; what <= SEEK_BANDWIDTH; what++) {
        bracket_list found;
        ck_assert(frequency_screen(&found, certified(system), what));
        memory_free(found.items);
    }
    compare_with_direct(system);
}
END_TEST

START_TEST(both_ways_give_the_same_modes)
{
    structure s;
    normal_modes exact = {0}, rounded = {0};
    OK(structure_init(&s, system_of(random_chain((uint64_t)_i, 3 + _i, _i % 2)), &problem));
    OK(modes_by_congruence(&exact, &s, &problem));
    OK(modes_by_cholesky(&rounded, &s, &problem));
    ck_assert_int_eq(rounded.count, exact.count);
    for (slong k = 0; k < exact.count; k++) {
        NEAR(rounded.omega[k], exact.omega[k], 1e-14 + rounded.error);
        for (slong i = k * s.size; i < (k + 1) * s.size; i++)
            WITHIN(fabs(rounded.shapes[i]), fabs(exact.shapes[i]), 1e-7);
    }
    normal_modes_clear(&exact);
    normal_modes_clear(&rounded);
    structure_clear(&s);
}
END_TEST

/* With `copies`, the pencil is that many equal ones side by side, so each value repeats. */
static void check_band_against_lapack(uint64_t state, slong band, slong copies)
{
    enum { N = 60 };
    const slong part = N / copies;
    double k[N * N] = {0}, m[N * N] = {0}, k_band[5 * N] = {0}, m_band[5 * N] = {0};
    double values[N], wanted[N], vectors[N * N], momentum[N], force[N];
    for (slong j = 0; j < part; j++)
        for (slong i = j; i <= FLINT_MIN(j + band, part - 1); i++) {
            const double unit = pow(1e3, (double)(i % 2 + j % 2));
            const double stiffness = unit * (random_uniform(&state) + 8 * (i == j)),
                         mass = unit * (random_uniform(&state) + 8 * (i == j));
            for (slong at = 0; at < N; at += part) {
                k[(at + j) * N + at + i] = k_band[(at + j) * band + at + i] = stiffness;
                m[(at + j) * N + at + i] = m_band[(at + j) * band + at + i] = mass;
            }
        }
    ck_assert(band_eigen(values, vectors, &(band_pencil){N, band, k_band, m_band}));
    for (slong a = 0; a < N; a++) {
        cblas_dsymv(CblasColMajor, CblasLower, N, 1, m, N, vectors + a * N, 1, 0, momentum, 1);
        cblas_dsymv(CblasColMajor, CblasLower, N, 1, k, N, vectors + a * N, 1, 0, force, 1);
        for (slong b = 0; b < N; b++) {
            WITHIN(cblas_ddot(N, vectors + b * N, 1, momentum, 1), a == b, 1e-9);
            WITHIN(cblas_ddot(N, vectors + b * N, 1, force, 1), (a == b) * values[a], 1e-9);
        }
    }
    ck_assert_int_eq(LAPACKE_dsygv(LAPACK_COL_MAJOR, 1, 'N', 'L', N, k, N, m, N, wanted), 0);
    for (slong a = 0; a < N; a++)
        NEAR(values[a], wanted[a], 1e-13);
}

START_TEST(a_band_has_the_eigenpairs_of_its_dense_form)
{
    check_band_against_lapack((uint64_t)_i, _i % 5, 1 + _i / 5 % 3);
}
END_TEST

/* A chain of n unit masses, held at one end or free, has omega = 2 sin(angle/2). */
START_TEST(a_long_chain_has_its_closed_form)
{
    enum { N = 800 };
    structure s;
    normal_modes found = {0};
    const char *chain =
        string_of("mass 1 at x1; spring %d from x1 to ground\n"
                  "for i in 2..%d; mass 1 at x[i]; spring 1 from x[i] to x[i-1]; end",
                  _i, N);
    OK(structure_init(&s, system_of(chain), &problem));
    OK(modes_by_cholesky(&found, &s, &problem));
    ck_assert_int_eq(found.count, N);
    for (int k = 1; k < N; k++) {
        const double angle = _i ? (2 * k + 1) * PI / (2 * N + 1) : k * PI / N;
        NEAR(found.omega[k], 2 * sin(angle / 2), 1e-12);
        WITHIN(fabs(found.shapes[(slong)k * N]),
               _i ? 2 * sin(angle) / sqrt(2 * N + 1) : cos(angle / 2) * sqrt(2.0 / N), 1e-10);
    }
    normal_modes_clear(&found);
    structure_clear(&s);
}
END_TEST

/* Every coordinate is tied to every other, so the determinant is taken as a wide one. All its modes
 * but one are the same when the masses are. */
START_TEST(a_dense_determinant_has_its_closed_form)
{
    const msd_system *system = system_of(string_of(
        "input f; output y = x1 - x2; force f on x1 - x2\n"
        "for i in 1..22; mass 2 + %d*(i - 1)*(i - 2) at x[i]; spring 3 from x[i] to ground\n"
        "damper 1 from x[i] to ground; for j in 1..i-1; spring 1 from x[i] to x[j]; end; end",
        _i));
    const msd_transfer *t = transfer_of(system, 0, 0);
    ck_assert_uint_eq(msd_transfer_degree(t, MSD_DENOMINATOR), 2);
    ck_assert_double_eq(msd_transfer_coefficient_value(t, MSD_NUMERATOR, 0), 2);
    ck_assert_double_eq(msd_transfer_coefficient_value(t, MSD_DENOMINATOR, 0), 25);
}
END_TEST

static const double *simulate(const char *contents, const char *signal)
{
    msd_simulation *simulation;
    msd_table *table;
    OK(msd_simulation_new(&simulation, system_of(contents), drive_of(signal), &problem));
    KEEP(simulation, simulation);
    OK(msd_simulation_set_step(simulation, 0.25, &problem));
    OK(msd_simulation_set_end(simulation, 5, &problem));
    OK(msd_simulation_run(&table, simulation, &problem));
    return rows_of(table);
}

static const char *const SMALL_MODELS[] = {
    "input f; mass 2 at a; mass 1 at b; spring 300 from a to b; damper 2 from a to ground\n"
    "force f on a; gravity 3; init a = 0.1, b' = 2; output b, y = a''",
    "input f; mass 2 at a; spring 50 from a to f; damper 3 from a to f; output a, y = a''",
    "input f; mass 2 at a; spring 50 from a to f; inerter 1 from a to f; output a, y = a'",
    "input f; node p; mass 1 at a; spring 9 from a to p; spring 5 from p to f; output p, y = a'",
    "input f; mass 1 at a; damper 4 from a to ground; force (3 + 1/s)*(f - a) on a; output a, y = "
    "a/(s + 1)",
    "input f; mass 1e-6 at a; mass 1 at b; spring 1e4 from a to b; damper 1 from a to b\n"
    "spring 4 from b to ground; force f on a; output a, y = b'",
};
static const char *const SIGNALS[] = {"1", "sin(7*t) + step(t - 1)",
                                      "impulse(t - 0.6) + halfsine(t, 0.1)"};

/* Masses that touch nothing make a model large, and change none of its outputs. */
START_TEST(a_large_model_is_stepped_as_a_small_one_is)
{
    enum { ROWS = 21, COLUMNS = 4 };
    const char *small = SMALL_MODELS[_i / 3], *signal = SIGNALS[_i % 3];
    const double *want = simulate(small, signal);
    const double *got =
        simulate(string_of("%s; for i in 1..400; inertia 1 at idle[i]; end", small), signal);
    for (int column = 1; column < COLUMNS; column++) {
        double size = 0;
        for (int row = 0; row < ROWS; row++)
            size = fmax(size, fabs(want[row * COLUMNS + column]));
        for (int row = 0; row < ROWS; row++)
            WITHIN(got[row * COLUMNS + column], want[row * COLUMNS + column], 1e-9 * size);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_direct_response_is_the_certified_one, 0, 10);
    tcase_add_loop_test(tests, screening_finds_the_peak_and_the_bandwidth, 0, 3);
    tcase_add_loop_test(tests, both_ways_give_the_same_modes, 0, 12);
    tcase_add_loop_test(tests, a_band_has_the_eigenpairs_of_its_dense_form, 0, 15);
    tcase_add_loop_test(tests, a_long_chain_has_its_closed_form, 0, 2);
    tcase_add_loop_test(tests, a_dense_determinant_has_its_closed_form, 0, 2);
    tcase_add_loop_test(tests, a_large_model_is_stepped_as_a_small_one_is, 0,
                        3 * COUNT_OF(SMALL_MODELS));
}
