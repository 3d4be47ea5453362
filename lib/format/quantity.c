#include "format/quantity.h"

#include "base/number.h"

double frequency_in(frequency_unit shown, double omega)
{
    return shown == IN_HERTZ ? omega / (2 * PI) : omega;
}

const char *frequency_unit_name(frequency_unit shown)
{
    return shown == IN_HERTZ ? "Hz" : "rad/s";
}

const char *frequency_heading(frequency_unit shown)
{
    return shown == IN_HERTZ ? "f (Hz)" : "omega (rad/s)";
}

static unit_name after_space(unit_name name)
{
    unit_name suffix = {""};
    if (*name.text)
        stpcpy(stpcpy(suffix.text, " "), name.text);
    return suffix;
}

unit_name output_unit_suffix(const definition *d, size_t output)
{
    return after_space(definition_unit(d, d->outputs.names[output]));
}

unit_name gain_unit_suffix(const definition *d, slong input, size_t output)
{
    if (input < 0 || input >= d->inputs.count)
        return (unit_name){""};
    const symbol *from = &d->symbols[d->inputs.names[input]],
                 *to = &d->symbols[d->outputs.names[output]];
    if (!from->has_dimension || !to->has_dimension)
        return (unit_name){""};
    return after_space(dimension_name(dimension_times(to->dimension, from->dimension, -1)));
}

char *label_with_unit(const char *name, const char *unit_text)
{
    text label = {0};
    unit_text += strspn(unit_text, " ");
    text_printf(&label, *unit_text ? "%s (%s)" : "%s%s", name, unit_text);
    return text_release(&label);
}
