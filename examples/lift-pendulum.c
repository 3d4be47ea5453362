/* A control loop in C round a nonlinear plant: a PID controller, run every millisecond, lifts a
 * pendulum past the horizontal with a motor that can only just hold it there.
 *
 *     cc lift-pendulum.c $(pkg-config --cflags --libs msd) -o lift-pendulum */
#include <msd/msd.h>
#include <stdio.h>

static const char PLANT[] = "param m = 1 kg, l = 0.5 m, b = 0.05 Nms/rad, g = 9.81 m/s^2\n"
                            "input asked\n"
                            "output th, speed = th', torque = clamp(asked, 6 [N m])\n"
                            "m*l^2*th'' + b*th' + m*g*l*sin(th) = torque\n";
enum { ANGLE, SPEED, TORQUE }; /* the outputs, in the model's order */

static const double TARGET = 2, DT = 1e-3, KP = 30, KI = 40, KD = 5;
enum { STEPS = 12000, STEPS_PER_LINE = 1000 };

static msd_status lift(msd_stepper *plant, msd_error *error)
{
    double integral = 0;
    msd_status status = MSD_OK;
    printf("%6s %12s %14s\n", "t (s)", "angle (rad)", "torque (N m)");
    for (int step = 1; step <= STEPS && status == MSD_OK; step++) {
        const double miss = TARGET - msd_stepper_output(plant, ANGLE);
        const double asked = KP * miss + KI * integral - KD * msd_stepper_output(plant, SPEED);
        status = msd_stepper_set_input(plant, 0, asked, error);
        if (status == MSD_OK)
            status = msd_stepper_advance(plant, DT, error);
        /* The integral waits while the motor is at its limit, or it would wind up. */
        const double unmet = asked - msd_stepper_output(plant, TORQUE);
        if (unmet > -1e-9 && unmet < 1e-9)
            integral += miss * DT;
        if (status == MSD_OK && step % STEPS_PER_LINE == 0)
            printf("%6.1f %12.6f %14.6f\n", msd_stepper_time(plant),
                   msd_stepper_output(plant, ANGLE), msd_stepper_output(plant, TORQUE));
    }
    return status;
}

int main(void)
{
    msd_error error;
    msd_model *model = NULL;
    msd_system *system = NULL;
    msd_stepper *plant = NULL;
    const int failed = msd_model_parse(&model, PLANT, "pendulum", &error) ||
                       msd_system_new(&system, model, &error) ||
                       msd_stepper_new(&plant, system, &error) || lift(plant, &error);
    if (failed)
        (void)fprintf(stderr, "%s\n", error.message);
    msd_stepper_free(plant);
    msd_system_free(system);
    msd_model_free(model);
    return failed;
}
