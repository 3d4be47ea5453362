/* Orders a network's places so that as many parts as possible join neighbours. */
#include "format/schematic/network.h"

enum { MOST_IMPROVED = 16, LONG_CHAIN = 10, KEPT_FIRST = 3, KEPT_LAST = 2 };

static bool is_grounded(const part *p)
{
    return p->to == GROUND && !part_is_force(p);
}

/* Depth first, from what is moved or else from the ground, which follows a chain to its end. */
static void walk(slong *rank, const network *n)
{
    const slong count = n->place_count;
    slong *first = NEW(slong, count), *next = NEW(slong, 2 * n->part_count),
          *stack = NEW(slong, 2 * n->part_count + count + 1), depth = 0, start = -1;
    for (slong i = 0; i < n->part_count; i++) {
        const part *p = &n->parts[i];
        start = start < 0 && is_grounded(p) ? p->from : start;
        for (slong end = 0; end < 2 && p->to != GROUND; end++) {
            next[2 * i + end] = first[end ? p->to : p->from];
            first[end ? p->to : p->from] = 2 * i + end + 1;
        }
    }
    for (slong i = count - 1; i >= 0; i--) {
        rank[i] = -1;
        stack[depth++] = i;
        start = n->places[i].kind == PLACE_MOVED ? i : start;
    }
    if (start >= 0)
        stack[depth++] = start;
    for (slong ranked = 0; depth > 0;) {
        const slong at = stack[--depth];
        if (rank[at] >= 0)
            continue;
        rank[at] = ranked++;
        for (slong e = first[at]; e; e = next[e - 1])
            stack[depth++] = (e - 1) % 2 ? n->parts[(e - 1) / 2].from : n->parts[(e - 1) / 2].to;
    }
    FREE_ALL(first, next, stack);
}

static slong awkwardness(const slong *rank, const network *n)
{
    slong sum = 0;
    FOR_EACH (const part, p, n->parts, n->part_count) {
        const slong a = rank[p->from], span = p->to == GROUND ? 1 : FLINT_ABS(a - rank[p->to]);
        sum += span > 1 ? (p->kind == PART_TIE ? 4 : 8) * span : 0;
        sum += is_grounded(p) && a > 0 && a < n->place_count - 1;
    }
    return sum;
}

static void move_rank(slong *rank, slong count, slong from, slong to)
{
    for (slong i = 0; i < count; i++)
        rank[i] = rank[i] == from ? to
                                  : rank[i] - (rank[i] > from && rank[i] <= to) +
                                        (rank[i] < from && rank[i] >= to);
}

static void improve(slong *rank, const network *n)
{
    const slong count = n->place_count;
    for (slong best = awkwardness(rank, n), before = best + 1; best && best < before;) {
        before = best;
        for (slong k = 0; k < count * count; k++) {
            move_rank(rank, count, k / count, k % count);
            const slong tried = awkwardness(rank, n);
            if (tried < best)
                best = tried;
            else
                move_rank(rank, count, k % count, k / count);
        }
    }
}

/* Places that get one number become dots, and the parts among them go. */
static void renumber(network *n, const slong *rank, slong count)
{
    place *places = NEW(place, count);
    for (slong i = 0; i < n->place_count; i++) {
        place *p = &places[rank[i]];
        if (p->label) {
            p->kind = PLACE_DOTS;
            p->name = -1;
            p->position = NULL;
            *p->label = *p->coordinate = '\0';
            FREE_ALL(n->places[i].coordinate, n->places[i].label);
        } else {
            *p = n->places[i];
        }
    }
    FOR_EACH (place, p, places, count)
        if (!p->label)
            *p = (place){PLACE_WALL, -1, string_copy(""), string_copy(""), NULL, false};
    slong kept = 0;
    FOR_EACH (part, p, n->parts, n->part_count) {
        const slong a = rank[p->from], b = p->to == GROUND ? GROUND : rank[p->to];
        if (places[a].kind == PLACE_DOTS && (b == a || b == GROUND)) {
            part_clear(p);
            continue;
        }
        p->from = a;
        p->to = b;
        if (b != GROUND && b < a)
            part_reverse(p);
        if (p->kind == PART_RACK)
            p->turns = places[p->from].turns;
        n->parts[kept++] = *p;
    }
    n->part_count = kept;
    memory_free(n->places);
    n->places = places;
    n->place_count = count;
}

/* Returns how many places are then left. */
static slong shorten(slong *rank, const network *n)
{
    const slong count = n->place_count, hidden = count - KEPT_FIRST - KEPT_LAST;
    bool chain = count > LONG_CHAIN;
    FOR_EACH (const part, p, n->parts, n->part_count)
        chain &= p->to == GROUND || FLINT_ABS(rank[p->from] - rank[p->to]) == 1;
    for (slong i = 0; i < count && chain; i++)
        rank[i] = rank[i] < KEPT_FIRST ? rank[i] : FLINT_MAX(rank[i] - hidden + 1, KEPT_FIRST);
    return chain ? count - hidden + 1 : count;
}

/* Whether it meets the ground past the last place. A stop that a place runs into always does. */
static bool ends_line(const network *n, const part *p, slong last)
{
    return is_grounded(p) && p->from == last &&
           (p->kind == PART_STOP || (n->place_count > 1 && n->heading == TO_THE_RIGHT));
}

/* The ground at either end of the line is a whole wall. */
static void add_walls(network *n, slong *rank)
{
    const slong last = n->place_count - 1;
    AUTO_FREE int *sides = NEW(int, n->part_count);
    bool left = false, right = false;
    for (slong i = 0; i < n->part_count; i++) {
        const part *p = &n->parts[i];
        sides[i] = ends_line(n, p, last) ? 1 : -(is_grounded(p) && p->from == 0);
        left |= sides[i] < 0;
        right |= sides[i] > 0;
    }
    for (slong i = 0; i <= last; i++)
        rank[i] = i + left;
    renumber(n, rank, last + 1 + left + right);
    for (slong i = 0; i < n->part_count; i++) {
        n->parts[i].to = sides[i] ? n->parts[i].from + sides[i] : n->parts[i].to;
        if (sides[i] < 0)
            part_reverse(&n->parts[i]);
    }
}

static void lay_floors(network *n)
{
    AUTO_FREE bool *has_floor = NEW(bool, n->place_count);
    FOR_EACH (part, p, n->parts, n->heading == TO_THE_RIGHT ? n->part_count : 0)
        if (p->kind == PART_FRICTION && p->to == GROUND && n->places[p->from].kind == PLACE_BLOCK &&
            !has_floor[p->from]) {
            p->kind = PART_FLOOR;
            has_floor[p->from] = true;
        }
}

/* The order of the text is kept if it is nearly as good, but what moves the line comes first, and
 * so does the ground of one that stands or hangs. */
static void prefer_declared(slong *rank, const network *n)
{
    enum { ALLOWANCE = 3 };
    const slong last = n->place_count - 1;
    AUTO_FREE slong *declared = NEW(slong, n->place_count);
    bool held[2] = {false, false};
    FOR_EACH (const part, p, n->parts, n->part_count)
        if (is_grounded(p) && (p->from == 0 || p->from == last))
            held[p->from != 0] = true;
    const bool backwards = last > 0 && n->places->kind != PLACE_MOVED &&
                           (n->places[last].kind == PLACE_MOVED ||
                            (n->heading != TO_THE_RIGHT && held[1] && !held[0]));
    for (slong i = 0; i <= last; i++)
        declared[i] = backwards ? last - i : i;
    if (last >= 0 && awkwardness(declared, n) <= awkwardness(rank, n) + ALLOWANCE)
        memcpy(rank, declared, (size_t)n->place_count * sizeof *rank);
}

/* With no ground or moved point to start from, most elements run from `from` to `to`. */
static void face_forwards(slong *rank, const network *n)
{
    slong votes = 0;
    FOR_EACH (const place, p, n->places, n->place_count)
        if (p->kind == PLACE_MOVED)
            return;
    FOR_EACH (const part, p, n->parts, n->part_count) {
        if (is_grounded(p))
            return;
        if (p->to != GROUND && p->kind < PART_BOX)
            votes += rank[p->from] < rank[p->to] ? 1 : -1;
    }
    for (slong i = 0; i < n->place_count && votes < 0; i++)
        rank[i] = n->place_count - 1 - rank[i];
}

void network_arrange(network *n)
{
    AUTO_FREE slong *rank = NEW(slong, n->place_count);
    lay_floors(n);
    walk(rank, n);
    if (n->place_count <= MOST_IMPROVED)
        improve(rank, n);
    prefer_declared(rank, n);
    face_forwards(rank, n);
    renumber(n, rank, shorten(rank, n));
    add_walls(n, rank);
}
