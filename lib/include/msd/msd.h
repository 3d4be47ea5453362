/* msd: exact analysis and simulation of mass-spring-damper systems. Start with msd/base.h. */
#ifndef MSD_MSD_H
#define MSD_MSD_H

#include <msd/base.h>
#include <msd/design.h>
#include <msd/distribution.h>
#include <msd/drawing.h>
#include <msd/drive.h>
#include <msd/equations.h>
#include <msd/exact.h>
#include <msd/fit.h>
#include <msd/frequency.h>
#include <msd/harmonics.h>
#include <msd/modal_test.h>
#include <msd/model.h>
#include <msd/modes.h>
#include <msd/orbit.h>
#include <msd/page.h>
#include <msd/plant.h>
#include <msd/plot.h>
#include <msd/poles.h>
#include <msd/report.h>
#include <msd/response.h>
#include <msd/scenario.h>
#include <msd/simulation.h>
#include <msd/spectrum.h>
#include <msd/stability.h>
#include <msd/statespace.h>
#include <msd/stepper.h>
#include <msd/sweep.h>
#include <msd/system.h>
#include <msd/table.h>
#include <msd/transfer.h>
#include <msd/tune.h>

#endif
