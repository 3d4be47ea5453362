/* Random networks draw every part once, and no two overlap. */
#include "support.h"

#include "format/schematic/drawing.h"

#include <math.h>

enum { MOST_ELEMENTS = 16 };

static ulong below(uint64_t *state, ulong limit)
{
    return (ulong)draw(state, 0, (int)limit - 1);
}

static void add_end(text *t, uint64_t *state, ulong nodes, ulong avoided)
{
    const ulong end = below(state, nodes + 2);
    if (end == avoided || end == nodes)
        text_add(t, "ground");
    else if (end < nodes)
        text_printf(t, "x%c", (int)('a' + end));
    else
        text_add(t, below(state, 2) ? "road" : "xa + 2*xb");
}

/* Each element's value is a name that occurs nowhere else. */
static slong write_network(text *t, uint64_t *state)
{
    static const char *const kinds[] = {"spring",   "damper", "inerter",
                                        "friction", "stop",   "backlash"};
    const ulong nodes = 2 + below(state, 6), count = 1 + below(state, MOST_ELEMENTS);
    text_printf(t, "input road\n%s", below(state, 2) ? "gravity 10\n" : "");
    for (ulong i = 0; i < nodes; i++)
        text_printf(t, "%s 1 at x%c\n", below(state, 4) ? "mass" : "inertia", (int)('a' + i));
    for (ulong k = 0; k < count; k++) {
        const ulong kind = below(state, 7), from = below(state, nodes);
        text_printf(t, "%s %.*s%c %s x%c", kind < 6 ? kinds[kind] : "force",
                    1 + (int)below(state, 12), "valueofthepart", (int)('A' + k),
                    kind < 6 ? "from" : "on", (int)('a' + from));
        if (kind < 6) {
            text_add(t, " to ");
            add_end(t, state, nodes, from);
        }
        text_add(t, kind == 4 || kind == 5 ? " gap 1\n" : "\n");
    }
    return (slong)count;
}

static bounds joined(bounds a, bounds b)
{
    return (bounds){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                    fmax(a.bottom, b.bottom)};
}

static bounds part_bounds(const canvas *c, slong number)
{
    bounds b = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    FOR_EACH (const stroke, s, c->strokes, c->stroke_count)
        FOR_EACH (const spot, p, s->points, s->part == number ? s->count : 0)
            b = joined(b, (bounds){p->x, p->y, p->x, p->y});
    ck_assert(b.left <= b.right);
    FOR_EACH (const caption, w, c->captions, c->caption_count)
        b = w->part == number ? joined(b, caption_bounds(w)) : b;
    return b;
}

static bool overlap(bounds a, bounds b)
{
    return fmin(a.right, b.right) > fmax(a.left, b.left) &&
           fmin(a.bottom, b.bottom) > fmax(a.top, b.top);
}

START_TEST(random_networks_are_drawn_whole_and_apart)
{
    uint64_t state = 1;
    for (int trial = 0; trial < 200; trial++) {
        text t = {0};
        const slong count = write_network(&t, &state);
        msd_model *model;
        msd_drawing *d;
        OK(msd_model_parse(&model, t.data, "test", &problem));
        OK(msd_drawing_new(&d, model, MSD_SCHEMATIC, NULL, &problem));
        const canvas *c = d->frames;
        int seen[MOST_ELEMENTS] = {0}, clashes = 0;
        FOR_EACH (const caption, w, c->captions, c->caption_count) {
            if (*w->words == 'v')
                seen[w->words[strcspn(w->words, ",") - 1] - 'A'] += w->part != NO_PART;
            for (const caption *other = c->captions; other < w; other++)
                clashes += overlap(caption_bounds(w), caption_bounds(other));
        }
        for (slong k = 0; k < count; k++)
            ck_assert_msg(seen[k] == 1, "element %ld is drawn %d times in\n%s", k, seen[k], t.data);
        const slong total = d->network.part_count + d->network.place_count;
        bounds *all = NEW(bounds, total);
        for (slong i = 0; i < total; i++) {
            all[i] = part_bounds(c, i);
            for (slong j = 0; j < i; j++)
                clashes += overlap(all[i], all[j]);
        }
        ck_assert_msg(clashes == 0, "parts overlap in\n%s", t.data);
        memory_free(all);
        msd_drawing_free(d);
        msd_model_free(model);
        text_clear(&t);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, random_networks_are_drawn_whole_and_apart);
}
