/* A result in symbols shows an irrational value as it was typed. The system that everything else
 * uses has it rounded, so the elimination is done again with an atom in its place. */
#include "analysis/transfer/transfer.h"

msd_transfer *transfer_as_typed(const msd_transfer *t)
{
    const msd_system *like = t->system;
    if (!like->rounded || like->approximate || like->mode == BIND_NUMBERS ||
        t->sampling.period.ring || t->signal == SIGNAL_INITIAL)
        return NULL;
    const system_request request = {{like->mode, like->kept, .with_atoms = true}, .quiet = true};
    msd_system *system;
    if (system_build(&system, like->model, &request, NULL))
        return NULL;
    msd_transfer *typed = NULL;
    if (!system->rounded && system->size == like->size &&
        !transfer_new(&typed, system, t->signal, t->output, NULL)) {
        atoms_reduce(&typed->value, system->binding.atoms);
        /* Atoms hide a factor that cancels only for their true values. */
        if (system->binding.atoms->overflowed || msd_transfer_degree(typed, MSD_DENOMINATOR) !=
                                                     msd_transfer_degree(t, MSD_DENOMINATOR)) {
            msd_transfer_free(typed);
            typed = NULL;
        }
    }
    msd_system_free(system);
    return typed;
}
