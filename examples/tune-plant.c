/* Tunes the plant three ways, pushes it with 20 N and lets go, and compares what the samples show
 * with what theory predicts.
 *
 *     cc tune-plant.c $(pkg-config --cflags --libs msd) -o tune-plant */
#include <math.h>
#include <msd/msd.h>
#include <stdio.h>

static const double PUSH = 20, DT = 1e-4, TWO_PI = 6.283185307179586;
enum { STEPS = 300000 };

typedef struct {
    double settles_at, damped_period, period, zeta;
} findings;

/* Released from rest, the mass next stops half a damped period later, on the other side. */
static msd_status push_and_release(findings *found, msd_plant *plant, msd_error *error)
{
    const msd_plant_state *now = msd_plant_get_state(plant);
    msd_status status = msd_plant_set_force(plant, PUSH, error);
    for (int i = 0; i < STEPS && status == MSD_OK; i++)
        status = msd_plant_advance(plant, DT, error);
    const msd_plant_state released = *now;
    msd_plant_state before = released;
    if (status == MSD_OK)
        status = msd_plant_set_force(plant, 0, error);
    for (int i = 0; i < STEPS && status == MSD_OK && !(now->position < 0 && now->velocity >= 0);
         i++) {
        before = *now;
        status = msd_plant_advance(plant, DT, error);
    }
    double stop = now->time - DT * now->velocity / (now->velocity - before.velocity);
    double decrement = 2 * log(-released.position / now->position);
    found->settles_at = released.position;
    found->damped_period = 2 * (stop - released.time);
    found->zeta = decrement / hypot(TWO_PI, decrement);
    found->period = found->damped_period * sqrt(1 - found->zeta * found->zeta);
    return status;
}

static msd_status try_tuning(msd_plant *plant, double k, double c, msd_error *error)
{
    findings found;
    msd_plant_reset(plant);
    if (msd_plant_set_stiffness(plant, k, error) || msd_plant_set_damping(plant, c, error) ||
        push_and_release(&found, plant, error))
        return error->status;
    const double m = msd_plant_mass(plant), period = TWO_PI * sqrt(m / k),
                 zeta = c / (2 * sqrt(k * m));
    printf("k = %g N/m, c = %g N s/m\n%35s %11s\n", k, c, "measured", "predicted");
    printf("  settling point (m)    %11.6f %11.6f\n", found.settles_at, PUSH / k);
    printf("  damped period (s)     %11.6f %11.6f\n", found.damped_period,
           period / sqrt(1 - zeta * zeta));
    printf("  undamped period (s)   %11.6f %11.6f\n", found.period, period);
    printf("  damping ratio         %11.6f %11.6f\n", found.zeta, zeta);
    return MSD_OK;
}

int main(void)
{
    msd_error error;
    msd_plant *plant = msd_plant_new();
    int failed = try_tuning(plant, 20, 1, &error) || try_tuning(plant, 80, 1, &error) ||
                 try_tuning(plant, 80, 16, &error);
    if (failed)
        (void)fprintf(stderr, "%s\n", error.message);
    msd_plant_free(plant);
    return failed;
}
