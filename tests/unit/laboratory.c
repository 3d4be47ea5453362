/* The calls behind tolerances, modal tests, pages and their forms, against closed forms. */
#include "support.h"

#include <stdlib.h>

static const char OSCILLATOR[] =
    "param k = 20 N/mm, m = 2 kg, w = sqrt(k/m); input f; m*x'' + k*x = f";

START_TEST(a_listed_sweep_has_its_spread_and_yield)
{
    msd_sweep *sweep = KEEP(sweep, msd_sweep_new(model_of(OSCILLATOR)));
    msd_table *table;
    msd_distribution *spread;
    msd_yield none;
    OK(msd_sweep_list(sweep, "k", (double[]){2, 8, 18, 72}, 4, &problem));
    OK(msd_sweep_measure(sweep, "frequency(1)", &problem));
    OK(msd_sweep_constrain(sweep, "frequency(1) < 5", &problem));
    OK(msd_sweep_run(&table, sweep, &problem));
    OK(msd_distribution_new(&spread, KEEP(table, table), &problem));
    const msd_spread *found = msd_distribution_spread(KEEP(distribution, spread), 0);
    for (size_t k = 1; strcmp(found->name, "frequency(1)") != 0; k++)
        found = msd_distribution_spread(spread, k);
    NEAR(found->mean, 3, 1e-12);
    NEAR(found->std, sqrt(14. / 3), 1e-12);
    NEAR(msd_distribution_yield(spread)->value, 0.75, 0);
    /* With no passes, Wilson's interval ends at z^2/(n + z^2). */
    msd_yield_find(&none, 0, 10);
    NEAR(none.high, 3.8415 / 13.8415, 1e-4);
}
END_TEST

START_TEST(a_critical_speed_is_where_an_order_meets_a_mode)
{
    msd_sweep *sweep =
        KEEP(sweep, msd_sweep_new(model_of("param speed = 1; x'' + (75 + speed^2)*x = 0")));
    msd_campbell *diagram;
    OK(msd_sweep_vary(sweep, "speed", "0", "9", 7, 0, &problem));
    OK(msd_campbell_new(&diagram, sweep, (double[]){2}, 1, &problem));
    NEAR(msd_campbell_crossing(KEEP(campbell, diagram), 0)->value, 5, 1e-9);
    ck_assert(!msd_campbell_crossing(diagram, 1));
}
END_TEST

START_TEST(a_modal_test_finds_a_pole_and_the_mac_is_a_squared_cosine)
{
    enum { ROWS = 80 };
    double omega[ROWS], re[ROWS], im[ROWS];
    for (int i = 0; i < ROWS; i++) {
        omega[i] = 1 + 0.1 * i;
        const double complex value = 1 / CMPLX(25 - omega[i] * omega[i], 0.5 * omega[i]);
        re[i] = creal(value);
        im[i] = cimag(value);
    }
    msd_log *data;
    msd_modal_test *test;
    OK(msd_log_new(&data, (const char *[]){"omega", "x_re", "x_im"},
                   (const double *[]){omega, re, im}, 3, ROWS, &problem));
    OK(msd_modal_test_new(&test, KEEP(log, data), 1, NULL, 0, 0, INFINITY, model_of("mass 1 at x"),
                          &problem));
    NEAR(msd_modal_test_mode(KEEP(modal_test, test), 0)->omega, 5, 1e-7);
    NEAR(msd_modal_test_mode(test, 0)->zeta, 0.05, 1e-6);
    ck_assert_str_eq(msd_modal_test_node(test, 0), "x");

    msd_modes *modes;
    msd_mac *mac;
    OK(msd_modes_new(&modes, system_of("mass 1 at x; mass 1 at y; spring 1 from x to y"),
                     &problem));
    OK(msd_mac_new(&mac, KEEP(modes, modes), (const char *[]){"y", "x"}, 2, (double[]){1, 2}, NULL,
                   1, &problem));
    NEAR(msd_mac_value(KEEP(mac, mac), 0, 0), 0.9, 1e-12);
}
END_TEST

START_TEST(a_model_tells_a_form_what_to_show)
{
    const msd_model *model = model_of(OSCILLATOR);
    ck_assert_str_eq(
        keep(msd_model_parameter_typed_unit(model, 0), (void (*)(void *))msd_string_free), "N/mm");
    ck_assert(!msd_model_parameter_typed_unit(model, 2) &&
              !msd_model_parameter_is_derived(model, 0));
    ck_assert(msd_model_parameter_is_derived(model, 2) && !msd_model_has_contacts(model));

    msd_simulation *simulation;
    msd_table *table;
    OK(msd_simulation_new(&simulation, system_of(OSCILLATOR), NULL, &problem));
    OK(msd_simulation_set_times(KEEP(simulation, simulation), (double[]){0.3, 0.31, 2}, 3,
                                &problem));
    OK(msd_simulation_run(&table, simulation, &problem));
    const double *rows = rows_of(table);
    for (const double *row = rows; row < rows + 9; row += 3)
        NEAR(row[1], (1 - cos(100 * row[0])) / 2e4, 1e-10);
    NEAR(rows[6], 2, 0);
}
END_TEST

START_TEST(a_report_can_be_put_together_by_hand)
{
    msd_report *report = KEEP(report, msd_report_new(MSD_TEXT));
    msd_modes *modes;
    msd_report_title(report, "A mount");
    OK(msd_report_parameters(report, model_of(OSCILLATOR), &problem));
    const char *page = keep(msd_report_string(report), (void (*)(void *))msd_string_free);
    CONTAINS(page, "A mount");
    CONTAINS(page, "20000");
    ck_assert(!msd_system_is_dense(example("tower")));
    OK(msd_modes_new(&modes, example("half-car"), &problem));
    ck_assert_uint_eq(msd_modes_node_count(KEEP(modes, modes)), 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_listed_sweep_has_its_spread_and_yield);
    tcase_add_test(tests, a_critical_speed_is_where_an_order_meets_a_mode);
    tcase_add_test(tests, a_modal_test_finds_a_pole_and_the_mac_is_a_squared_cosine);
    tcase_add_test(tests, a_model_tells_a_form_what_to_show);
    tcase_add_test(tests, a_report_can_be_put_together_by_hand);
}
