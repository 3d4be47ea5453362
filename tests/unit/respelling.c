/* One random machine under one random load, written in other units, names, order, notation and
 * file layout, and scaled in time and length. Each spelling must give the same motion, which comes
 * from small fixed steps taken here. */
#include "support.h"

#define POUND_FORCE (0.45359237 * 9.80665)
#define PICK(table, seed) (table)[draw(seed, 0, COUNT_OF(table) - 1)]

/* Two masses in a chain from the ground, and a force on the second that rises evenly. All in SI. */
typedef struct {
    double m[2], k[2], b[2], cubic, force, until;
} machine;

static machine random_machine(uint64_t *seed)
{
    machine c = {.force = draw(seed, 5, 50), .until = 2};
    for (int i = 0; i < 2; i++) {
        c.m[i] = draw(seed, 1, 9);
        c.k[i] = draw(seed, 10, 90);
        c.b[i] = draw(seed, 1, 9);
    }
    return c;
}

static void rates_of(double *rate, const double *y, double t, const void *data)
{
    const machine *c = data;
    const double gap = y[1] - y[0];
    const double pull = c->k[1] * gap + c->b[1] * (y[3] - y[2]) + c->cubic * gap * gap * gap;
    rate[0] = y[2];
    rate[1] = y[3];
    rate[2] = (pull - c->k[0] * y[0] - c->b[0] * y[2]) / c->m[0];
    rate[3] = (c->force * t / c->until - pull) / c->m[1];
}

static double last_position(const machine *c)
{
    double y[4] = {0};
    runge_kutta(y, 4, rates_of, c, c->until, 20000);
    return y[1];
}

typedef struct {
    const char *text;
    double size;
} spelt_unit;

static const spelt_unit MASSES[] = {{"kg", 1},
                                    {"g", 1e-3},
                                    {"t", 1e3},
                                    {"lb", 0.45359237},
                                    {"slug", POUND_FORCE / 0.3048},
                                    {"lbf*s^2/in", POUND_FORCE / 0.0254}},
                        SPRINGS[] = {{"N/m", 1},
                                     {"N/mm", 1e3},
                                     {"lb/in", POUND_FORCE / 0.0254},
                                     {"kip/ft", 1e3 * POUND_FORCE / 0.3048},
                                     {"kgf/cm", 980.665}},
                        DAMPERS[] = {{"N*s/m", 1},
                                     {"Ns/mm", 1e3},
                                     {"kg/s", 1},
                                     {"lb*s/ft", POUND_FORCE / 0.3048}},
                        LOGGED_TIMES[] = {{"t", 1},          {"Time (s)", 1},
                                          {"time_ms", 1e-3}, {"TIME [MS]", 1e-3},
                                          {"t/min", 60},     {"time (usec)", 1e-6}},
                        LOGGED_FORCES[] = {{"", 1},
                                           {" (N)", 1},
                                           {" [KN]", 1e3},
                                           {"_kN", 1e3},
                                           {" in kN", 1e3},
                                           {" (lb)", POUND_FORCE},
                                           {" (lbs)", POUND_FORCE},
                                           {"/kgf", 9.80665}};

#define IN_ANY(table, value, seed) in_unit(PICK(table, seed), value)

static const char *in_unit(spelt_unit unit, double value)
{
    return string_of("%.17g %s", value / unit.size, unit.text);
}

static const char *shuffled(const char **lines, int count, uint64_t *seed)
{
    static const char *const breaks[] = {"\n", "; ", "\r\n", " # a remark\n\n"};
    const char *all = "";
    for (int left = count; left > 0; left--) {
        const int i = draw(seed, 0, left - 1);
        all = string_of("%s%s%s", all, lines[i], PICK(breaks, seed));
        lines[i] = lines[left - 1];
    }
    return all;
}

/* Some names are also units, or keywords. */
static const char *spelt_model(const machine *c, uint64_t *seed)
{
    static const char *const names[][2] = {
        {"x", "y"}, {"x1", "x2"}, {"ξ", "η"}, {"H", "A"}, {"wheel", "mass"}};
    const int pair = draw(seed, 0, COUNT_OF(names) - 1);
    const char *p = names[pair][0], *q = names[pair][1], *lines[16];
    int n = 0;
    lines[n++] = "input f";
    lines[n++] = string_of("output %s", q);
    for (int i = 0; i < 2; i++) {
        const char *m = IN_ANY(MASSES, c->m[i], seed), *k = IN_ANY(SPRINGS, c->k[i], seed);
        lines[n++] = string_of("param m%d = %s, k%d = %s, b%d = %s", i, m, i, k, i,
                               IN_ANY(DAMPERS, c->b[i], seed));
    }
    const int notation = draw(seed, 0, c->cubic != 0 ? 1 : 2);
    const char *cubic =
        c->cubic != 0 ? string_of("%.17g [N/m^3]*(%s - %s)^3", c->cubic, q, p) : "0";
    if (notation == 0) {
        const bool turned = draw(seed, 0, 1);
        lines[n++] = string_of("mass m0 at %s; mass m1 at %s", p, q);
        lines[n++] = string_of("spring k0 from %s to ground; damper b0 from ground to %s", p, p);
        lines[n++] = string_of("spring k1 from %s to %s", turned ? p : q, turned ? q : p);
        lines[n++] = string_of("damper b1 from %s to %s", p, q);
        lines[n++] = string_of("force f on %s; force %s on %s - %s", q, cubic, p, q);
    } else if (notation == 1) {
        const char *pull = string_of("(k1*(%s - %s) + b1*(%s - %s)' + %s)", q, p, q, p, cubic);
        lines[n++] = string_of("m0*%s'' + b0*%s' + k0*%s = %s", p, p, p, pull);
        lines[n++] = string_of("%s″ = (f − %s)/m1", q, pull);
    } else {
        lines[n++] = string_of("var %s, %s", p, q);
        lines[n++] = string_of("(m0*s^2 + (b0 + b1)*s + k0 + k1)*%s(s) = (b1*s + k1)*%s(s)", p, q);
        lines[n++] = string_of("(m1*s**2 + b1*s + k1)*%s - (b1*s + k1)*%s = f", q, p);
    }
    return shuffled(lines, n, seed);
}

static msd_drive *spelt_drive(const machine *c, uint64_t *seed)
{
    static const char *const delimiters[] = {",", ";", "\t", ", "}, *const ends[] = {"\n", "\r\n"},
                             *const tops[] = {"", "\xef\xbb\xbf", "Rig 7\n\n", "# by hand\n"};
    if (draw(seed, 0, 3) == 0)
        return drive_of(string_of("%.17g [kN/ms]*ramp(t)", c->force / c->until / 1e6));
    const spelt_unit time = PICK(LOGGED_TIMES, seed), force = PICK(LOGGED_FORCES, seed);
    const char *gap = PICK(delimiters, seed), *end = PICK(ends, seed);
    const char *log = string_of("%s%s%sf%s%s", PICK(tops, seed), time.text, gap, force.text, end);
    for (int row = 0; row <= 4; row++)
        log = string_of("%s%.16e%s%.16e%s", log, c->until * row / 4 / time.size, gap,
                        c->force * row / 4 / force.size, end);
    msd_drive *drive = drive_of(NULL);
    msd_drive_add_log(drive, NULL, log_of(log), NULL);
    return drive;
}

static double simulated(const machine *c, uint64_t *seed)
{
    msd_simulation *s;
    msd_table *table;
    const msd_system *system = system_of(spelt_model(c, seed));
    OK(msd_simulation_new(&s, system, spelt_drive(c, seed), &problem));
    OK(msd_simulation_set_step(KEEP(simulation, s), c->until, &problem));
    OK(msd_simulation_set_end(s, c->until, &problem));
    OK(msd_simulation_run(&table, s, &problem));
    return rows_of(table)[4];
}

START_TEST(every_spelling_gives_the_same_motion)
{
    uint64_t seed = (uint64_t)_i;
    machine c = random_machine(&seed);
    c.cubic = _i % 2 ? draw(&seed, 10, 900) : 0;
    const double want = last_position(&c);
    for (int spelling = 0; spelling < 4; spelling++)
        NEAR(simulated(&c, &seed), want, 1e-8);
}
END_TEST

START_TEST(scaling_time_and_length_scales_the_motion)
{
    uint64_t seed = (uint64_t)_i;
    machine c = random_machine(&seed);
    c.cubic = _i % 2 ? draw(&seed, 10, 900) : 0;
    const double want = last_position(&c);
    const double time = pow(10, draw(&seed, -6, 5)), length = pow(10, draw(&seed, -9, 6));
    for (int i = 0; i < 2; i++) {
        c.k[i] /= time * time;
        c.b[i] /= time;
    }
    c.cubic /= time * time * length * length;
    c.force *= length / (time * time);
    c.until *= time;
    NEAR(simulated(&c, &seed), want * length, 1e-8);
}
END_TEST

/* A frequency of 5 cycles a second, and how it enters. */
static const struct {
    const char *value, *rate;
    bool is_right;
} FREQUENCIES[] = {
    {"5 Hz", "2*pi*f", true},     {"0.005 kHz", "f*pi*2", true}, {"300 rpm", "f", true},
    {"5 rev/s", "f", true},       {"1800 deg/s", "f", true},     {"(10*pi) [rad/s]", "f", true},
    {"0.2 s", "2*pi/f", true},    {"5 Hz", "2*pi/(1/f)", true},  {"5 Hz", "f", false},
    {"300 rpm", "2*pi*f", false}, {"5 rev/s", "f*2*pi", false}};

START_TEST(a_frequency_is_right_or_refused)
{
    static const char *const forms[] = {
        "input u; x'' + w^2*x = u", "1/(s^2 + w^2)",
        "param m = 3 kg; mass m at x; spring m*w^2 from x to ground"};
    for (int k = 0; k < COUNT_OF(forms); k++) {
        const char *model = string_of("param f = %s, w = %s; %s", FREQUENCIES[_i].value,
                                      FREQUENCIES[_i].rate, forms[k]);
        msd_model *refused;
        if (FREQUENCIES[_i].is_right)
            NEAR(msd_poles_get(poles_of(system_of(model)), 0)->omega, 10 * PI, 1e-15);
        else
            ck_assert_int_eq(msd_model_parse(&refused, model, "model", NULL), MSD_INVALID);
    }
}
END_TEST

/* The loop round 1/(s - a) has a pole at a, wherever the zero that cancels it stands. */
START_TEST(a_cancelled_pole_counts_in_any_notation)
{
    static const char *const loops[] = {"var y; y = (s - a)/(s + 2)*1/(s - a)*(r - y)",
                                        "var y; y = (r - y)/(s - a)*((s - a)/(s + 2))",
                                        "var y; y = (s - a)*(s - a)^-1*(r - y)/(s + 2)",
                                        "var u, y; u = (s - a)/(s + 2)*(r - y); y = u/(s - a)",
                                        "var u; (s + 2)*u = (s - a)*(r - y); y' = a*y + u"};
    for (int a = -1; a <= 1; a++) {
        const msd_poles *poles =
            poles_of(system_of(string_of("param a = %d; input r; %s", a, loops[_i])));
        ck_assert_int_eq(msd_poles_verdict(poles), a < 0 ? MSD_STABLE
                                                   : a   ? MSD_UNSTABLE
                                                         : MSD_MARGINAL);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_spelling_gives_the_same_motion, 0, 24);
    tcase_add_loop_test(tests, scaling_time_and_length_scales_the_motion, 0, 24);
    tcase_add_loop_test(tests, a_frequency_is_right_or_refused, 0, COUNT_OF(FREQUENCIES));
    tcase_add_loop_test(tests, a_cancelled_pole_counts_in_any_notation, 0, 5);
}
