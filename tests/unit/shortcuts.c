/* Each quick method against the plain one that it stands in for. */
#include "support.h"

#include "algebra/band_roots.h"
#include "algebra/coprime.h"
#include "algebra/horner.h"
#include "algebra/partial_fractions_ball.h"
#include "algebra/squarefree.h"
#include "analysis/transfer/transfer.h"
#include "base/digits.h"
#include "base/table.h"
#include "system/characteristic.h"
#include "system/statespace.h"

#include <stdlib.h>

static void compare_digits(double value)
{
    char want[40];
    text got = {0};
    /* An exact tie goes away from zero, where printf would go to the even digit. */
    (void)snprintf(want, sizeof want, "%.30e", fabs(value));
    if (fabs(value) < 1e-13 && !strncmp(want + 16, "500", 3))
        return;
    const bool tie = !strncmp(want + 16, "5000000000000000e", 17);
    (void)snprintf(want, sizeof want, "%.15g,", tie ? nextafter(value, 2 * value) : value);
    text_add_15_digits(&got, value, ',');
    if (strcmp(got.data, want) != 0)
        ck_abort_msg("%a is %s, not %s", value, want, got.data);
    text_clear(&got);
}

START_TEST(digits_are_printfs)
{
    uint64_t state = 1;
    for (int i = 0; i < 100000; i++)
        compare_digits(ldexp(random_uniform(&state) - 0.5, draw(&state, -128, 46)));
    for (int tens = -38; tens < 14; tens++)
        for (int ulps = -9; ulps <= 9; ulps++)
            compare_digits(pow(10, tens) * (1 + ulps * 0x1p-53));
    for (int i = 0; i < 2000; i++)
        compare_digits(i * 0.001);
}
END_TEST

static msd_status count_up(const double **row, void *state, size_t index, msd_error *error)
{
    double *cells = state;
    cells[0] = (double)index;
    cells[1] = cells[0] / 4;
    *row = cells;
    return index < 70000 ? MSD_OK : FAIL(error, MSD_INVALID, "no more");
}

/* The longer table fails part of the way, and the rows before that must still come. */
START_TEST(batches_keep_every_row_in_order)
{
    double cells[2];
    msd_table *table = KEEP(table, NEW(msd_table, 1));
    *table = (msd_table){.row_count = _i ? 90000 : 70000, .produce = count_up, .state = cells};
    table_add_column(table, "a", COLUMN_VALUE);
    table_add_column(table, "b", COLUMN_VALUE);
    char *got = NULL;
    size_t length;
    FILE *stream = open_memstream(&got, &length);
    ck_assert_int_eq(msd_table_write(table, stream, MSD_CSV, &problem), _i ? MSD_INVALID : MSD_OK);
    ck_assert(!fclose(stream));
    text want = {0};
    text_add(&want, "a,b\n");
    for (int i = 0; i < 70000; i++)
        text_printf(&want, "%d,%d%s\n", i, i / 4, (const char *[]){"", ".25", ".5", ".75"}[i % 4]);
    ck_assert(!strcmp(got, want.data));
    text_clear(&want);
    free(got);
}
END_TEST

/* By a power of a factor whose coefficients are drawn from 1 to 99. */
static void multiply_by_random(fmpz_poly_t p, uint64_t *state, int degree, int power)
{
    fmpz_poly_t factor;
    fmpz_poly_init(factor);
    for (int k = 0; k <= degree; k++)
        fmpz_poly_set_coeff_si(factor, k, draw(state, 1, 99));
    fmpz_poly_pow(factor, factor, (ulong)power);
    fmpz_poly_mul(p, p, factor);
    fmpz_poly_clear(factor);
}

/* With all roots on one side, the terms cancel by hundreds of bits. */
START_TEST(fixed_point_values_enclose_arbs)
{
    uint64_t state = (uint64_t)_i;
    fmpz_poly_t p;
    acb_ptr v = _acb_vec_init(3), z = v, got = v + 1, want = v + 2;
    fmpz_poly_init(p);
    fmpz_poly_one(p);
    for (int i = 0; i < 8; i++)
        multiply_by_random(p, &state, 2, 1 + _i);
    for (int i = 0; i < 40; i++) {
        acb_set_d_d(z, -random_uniform(&state), i % 4 ? random_uniform(&state) : 0);
        acb_mul_2exp_si(z, z, i % 3 ? 0 : draw(&state, -200, 200));
        arb_fmpz_poly_evaluate_acb(want, p, z, 60000);
        horner(got, p, z, draw(&state, 10, 400));
        ck_assert(acb_contains(got, want));
        slong lost_bits = 0;
        horner_accurately(got, p, z, 80, &lost_bits);
        ck_assert(acb_contains(got, want) && acb_rel_accuracy_bits(got) >= 80);
    }
    _acb_vec_clear(v, 3);
    fmpz_poly_clear(p);
}
END_TEST

START_TEST(high_multiplicities_are_flints)
{
    uint64_t state = (uint64_t)_i;
    fmpz_poly_t p;
    fmpz_poly_factor_t got, want;
    fmpz_poly_init(p);
    fmpz_poly_factor_init(got);
    fmpz_poly_factor_init(want);
    fmpz_poly_one(p);
    for (int i = 0; i <= _i % 4; i++)
        multiply_by_random(p, &state, 1 + i % 2, i == 2 ? 1 : draw(&state, 30, 32));
    fmpz_poly_primitive_part(p, p);
    squarefree_factors(got, p);
    fmpz_poly_factor_squarefree(want, p);
    ck_assert_int_eq(got->num, want->num);
    for (slong i = 0; i < got->num; i++)
        ck_assert(got->exp[i] == want->exp[i] && fmpz_poly_equal(got->p + i, want->p + i));
    fmpz_poly_clear(p);
    fmpz_poly_factor_clear(got);
    fmpz_poly_factor_clear(want);
}
END_TEST

static msd_system *uneven_chain(uint64_t seed, int n)
{
    text contents = {0};
    text_printf(&contents,
                "input f; force f on x%d; output x%d; mass 1 at x0; "
                "spring 300 from x0 to ground",
                n, n);
    for (int i = 1; i <= n; i++)
        text_printf(
            &contents, "\nmass %d at x%d; spring %d from x%d to x%d; damper %d from x%d to x%d",
            draw(&seed, 1, 9), i, draw(&seed, 100, 999), i, i - 1, draw(&seed, 1, 9), i, i - 1);
    msd_system *system = system_of(contents.data);
    text_clear(&contents);
    return system;
}

START_TEST(estimates_from_the_band_are_lapacks)
{
    const int n = 45 + 9 * _i;
    const msd_system *system = uneven_chain((uint64_t)_i, n);
    root_estimates got = {0}, want = {0};
    poly_matrix p;
    system_matrix(&p, system, 0);
    ck_assert(estimates_add_band_roots(&got, &p, 2 * (slong)n + 2));
    system_add_eigenvalues(&want, system);
    ck_assert_int_eq(got.count, want.count);
    FOR_EACH (const double complex, z, want.points, want.count) {
        double nearest = INFINITY;
        for (slong i = 0; i < got.count; i++)
            nearest = fmin(nearest, cabs(got.points[i] - *z));
        WITHIN(nearest, 0, 1e-7 * cabs(*z));
    }
    poly_matrix_clear(&p);
    memory_free(got.points);
    memory_free(want.points);
}
END_TEST

/* Long enough for threads. Most modes hardly reach the end, so their residues are tiny. */
START_TEST(residues_are_num_over_the_slope_of_den)
{
    const msd_transfer *t = transfer_of(uneven_chain(7, 130), 0, 0);
    fmpz_poly_t num, den;
    fmpz_poly_init(num);
    fmpz_poly_init(den);
    poly_to_dense(num, t->value.num, 0, t->value.ring);
    poly_to_dense(den, t->value.den, 0, t->value.ring);
    partial_fractions f;
    OK(partial_init(&f, num, den, &t->system->poles, NULL, &problem));
    partial_refine(&f, 60);
    fmpz_poly_derivative(den, den);
    acb_ptr above = _acb_vec_init(2), below = above + 1;
    for (slong i = 0; i < f.poles.count; i += 5) {
        root_refine(&f.poles, i, 3000);
        arb_fmpz_poly_evaluate_acb(above, num, f.poles.roots[i].value, 3000);
        arb_fmpz_poly_evaluate_acb(below, den, f.poles.roots[i].value, 3000);
        acb_div(above, above, below, 3000);
        ck_assert(acb_rel_accuracy_bits(above) > 200 && acb_overlaps(above, f.residues[i]));
        ck_assert(acb_rel_accuracy_bits(f.residues[i]) >= 60);
    }
    _acb_vec_clear(above, 2);
    partial_clear(&f);
    fmpz_poly_clear(num);
    fmpz_poly_clear(den);
}
END_TEST

/* The power has 46,376 terms, so it is taken in slices. */
START_TEST(the_image_of_a_power_is_the_power_of_the_image)
{
    ring r;
    ring_init(&r, (const char *[]){"a", "b", "c"}, 3);
    fmpz_mpoly_t p;
    fmpz_mpoly_init(p, r.ctx);
    fmpz_mpoly_set_str_pretty(p, "s + 2*a - 3*b + c + 5", (const char **)r.names, r.ctx);
    nmod_poly_t want, got;
    nmod_poly_init(want, PROBE_PRIME);
    nmod_poly_init(got, PROBE_PRIME);
    poly_random_image(want, p, 1, &r);
    nmod_poly_pow(want, want, 30);
    fmpz_mpoly_pow_ui(p, p, 30, r.ctx);
    poly_random_image(got, p, 1, &r);
    ck_assert(nmod_poly_degree(got) == 30 && nmod_poly_equal(got, want));
    nmod_poly_clear(want);
    nmod_poly_clear(got);
    fmpz_mpoly_clear(p, r.ctx);
    ring_clear(&r);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_image_of_a_power_is_the_power_of_the_image);
    tcase_add_test(tests, digits_are_printfs);
    tcase_add_loop_test(tests, batches_keep_every_row_in_order, 0, 2);
    tcase_add_loop_test(tests, fixed_point_values_enclose_arbs, 0, 4);
    tcase_add_loop_test(tests, high_multiplicities_are_flints, 0, 8);
    tcase_add_loop_test(tests, estimates_from_the_band_are_lapacks, 0, 3);
    tcase_add_test(tests, residues_are_num_over_the_slope_of_den);
}
