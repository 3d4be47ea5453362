#include "format/export/code.h"

#include "algebra/print.h"
#include "base/number.h"

void code_frame(text *before, text *after, const msd_report *report)
{
    const char *note = "An irrational value was rounded to 45 digits.\n";
    if (!report->exact)
        text_printf(before, "%s %s", report->format == MSD_PYTHON ? "#" : "%", note);
    if (report->format == MSD_LATEX) {
        text_add(before, "\\documentclass{article}\n\\begin{document}\n");
        text_add(after, "\\end{document}\n");
    } else {
        text_add(before, report->format == MSD_OCTAVE ? "pkg load control\n\n"
                                                      : "import math\n\nimport control\n\n");
        text_printf(before, "%s%s", text_string(&report->prologue),
                    report->prologue.length ? "\n" : "");
    }
}

typedef struct {
    msd_report *report;
    const ring *ring;
    notation notation;
    char **names;
} speaker;

static bool is_taken(const speaker *sp, const char *name, slong count)
{
    for (slong v = 0; v < count; v++)
        if (!strcmp(sp->names[v], name))
            return true;
    return false;
}

static bool has_line(const text *t, const char *start)
{
    for (const char *at = text_string(t); (at = strstr(at, start)); at++)
        if (at == t->data || at[-1] == '\n')
            return true;
    return false;
}

/* A symbol gets its value from the model. One with none is left for the user to define. */
static void define_symbol(speaker *sp, const msd_system *system, slong v)
{
    const bool octave = sp->report->format == MSD_OCTAVE;
    int name = source_find(&system_definition(system)->src, sp->ring->names[v]);
    const parameter_value *value = name < 0 ? NULL : &system->binding.values[name];
    binding plain = {0};
    if (value && !value->known &&
        !binding_init(&plain, system->model, &(binding_request){.mode = BIND_SYMBOLS}, false, NULL))
        value = &plain.values[name];
    text line = {0};
    text_printf(&line, value && !value->known ? "# %s has no value: define it first" : "%s = ",
                sp->names[v]);
    if (!has_line(&sp->report->prologue, line.data)) {
        if (!value || value->known)
            text_add_double(&line, value ? rational_to_double(value->number) : 0);
        text_printf(&sp->report->prologue, "%s%s\n", line.data,
                    octave && line.data[0] != '#' ? ";" : "");
    }
    text_clear(&line);
    binding_clear(&plain);
}

static void speaker_init(speaker *sp, msd_report *report, const msd_system *system)
{
    const ring *r = system_ring(system);
    *sp = (speaker){report, r, NOTATION_MODEL, NEW(char *, r->count)};
    if (report->format == MSD_LATEX)
        sp->notation = (notation){" ", "^{", "}", "(", ")", NULL};
    if (report->format == MSD_PYTHON)
        sp->notation.power = "**";
    sp->notation.names = sp->names;
    for (slong v = 0; v < r->count; v++) {
        text name = {0};
        (report->format == MSD_LATEX ? spell_for_latex : spell_for_program)(&name, r->names[v]);
        while (is_taken(sp, name.data, v))
            text_add(&name, report->format == MSD_LATEX ? "^*{}" : "_");
        sp->names[v] = text_release(&name);
        if (v > 0 && report->format != MSD_LATEX)
            define_symbol(sp, system, v);
    }
}

static void speaker_clear(speaker *sp)
{
    for (slong v = 0; v < sp->ring->count; v++)
        memory_free(sp->names[v]);
    memory_free(sp->names);
}

static void add_latex_ratio(text *out, const speaker *sp, const ratfn *f)
{
    bool whole = fmpz_mpoly_is_one(f->den, sp->ring->ctx);
    text_add(out, whole ? "" : "\\frac{");
    print_poly_grouped(out, f->num, sp->ring, &sp->notation);
    if (whole)
        return;
    text_add(out, "}{");
    print_poly_grouped(out, f->den, sp->ring, &sp->notation);
    text_add(out, "}");
}

/* Starts an assignment to a name that nothing else has. Takes over `wanted`. */
static void add_target(speaker *sp, text *wanted)
{
    text name = {0}, start = {0};
    spell_for_program(&name, wanted->data);
    for (;; text_add(&name, "_")) {
        text_truncate(&start, 0);
        text_printf(&start, "%s = ", name.data);
        if (!is_taken(sp, name.data, sp->ring->count) && !has_line(&sp->report->body, start.data))
            break;
    }
    text_add(&sp->report->body, start.data);
    text_clear(&name);
    text_clear(&start);
    text_clear(wanted);
}

/* Whole numbers too long for a machine integer become floats, over `scale` so that they fit. */
static void add_coefficients(text *out, const speaker *sp, const fmpz_mpoly_t p, const fmpz *scale)
{
    ratfn c;
    ratfn_init(&c, sp->ring);
    text_add(out, "[");
    for (slong k = FLINT_MAX(poly_degree(p, sp->ring), 0); k >= 0; k--) {
        poly_coefficient(c.num, p, k, sp->ring);
        if (scale)
            text_add_double(out, c.num->length ? ratio_to_double(c.num->coeffs, scale) : 0);
        else
            print_poly(out, c.num, sp->ring, &sp->notation);
        text_add(out, k == 0 ? "]" : ", ");
    }
    ratfn_clear(&c);
}

static void add_program_transform(speaker *sp, const ratfn *value)
{
    text *out = &sp->report->body;
    const bool octave = sp->report->format == MSD_OCTAVE;
    slong bits = FLINT_MAX(FLINT_ABS(fmpz_mpoly_max_bits(value->num)),
                           FLINT_ABS(fmpz_mpoly_max_bits(value->den)));
    const fmpz *scale = sp->ring->count == 1 && bits > 53 ? value->den->coeffs : NULL;
    text_add(out, octave ? "tf(" : "control.tf(");
    add_coefficients(out, sp, value->num, scale);
    text_add(out, octave ? ", ...\n    " : ",\n    ");
    add_coefficients(out, sp, value->den, scale);
    text_add(out, ")\n");
}

void code_transform(msd_report *report, const msd_system *system, const ratfn *value,
                    const char *output, const char *input, const char *kind)
{
    speaker sp;
    speaker_init(&sp, report, system);
    text line = {0};
    if (report->format == MSD_LATEX) {
        text_add(&line, input ? "\\frac{" : "{");
        spell_for_latex(&line, output);
        if (input) {
            text_add(&line, "(s)}{");
            spell_for_latex(&line, input);
            text_add(&line, "(s)} = ");
        } else {
            text_printf(&line, "}_{\\mathrm{%s}}(s) = ", kind);
        }
        add_latex_ratio(&line, &sp, value);
        text_add(&line, " \\]");
        layout_formula(&report->body, "\\[ ", line.data);
        text_clear(&line);
    } else {
        text_printf(&line, "%s_%s_%s", input ? "G" : "Y", output, input ? input : kind);
        add_target(&sp, &line);
        add_program_transform(&sp, value);
    }
    speaker_clear(&sp);
}

void code_quantity(msd_report *report, const msd_system *system, const char *name,
                   const ratfn *factor, const ratfn *radicand, bool times_pi)
{
    const bool latex = report->format == MSD_LATEX;
    const char *module = report->format == MSD_PYTHON ? "math." : "";
    text *out = &report->body, wanted = {0};
    speaker sp;
    speaker_init(&sp, report, system);
    if (latex) {
        text_add(out, "\\[ ");
        spell_for_latex(out, name);
        text_add(out, " = ");
    } else {
        text_add(&wanted, name);
        add_target(&sp, &wanted);
    }
    if (!radicand || !ratfn_is_one(factor)) {
        if (latex && (!radicand || factor->num->length == 1 ||
                      !fmpz_mpoly_is_one(factor->den, sp.ring->ctx)))
            add_latex_ratio(out, &sp, factor);
        else
            print_summand(out, true, factor, "", &sp.notation);
        text_add(out, radicand ? sp.notation.times : "");
    }
    if (times_pi)
        text_printf(out, latex ? "%s\\pi " : "%spi*", module);
    if (radicand && latex) {
        text_add(out, "\\sqrt{");
        add_latex_ratio(out, &sp, radicand);
        text_add(out, "}");
    } else if (radicand) {
        text_printf(out, "%ssqrt(", module);
        print_ratfn(out, radicand, &sp.notation);
        text_add(out, ")");
    }
    text_add(out, latex ? " \\]\n" : "\n");
    speaker_clear(&sp);
}
