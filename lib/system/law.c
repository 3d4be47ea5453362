#include "system/law.h"

void law_set_clear(law_set *set)
{
    FOR_EACH (law, l, set->laws, set->count) {
        form_clear(&l->a);
        form_clear(&l->b);
    }
    FOR_EACH (contact, c, set->contacts, set->contact_count) {
        ratfn_clear(&c->value);
        ratfn_clear(&c->clause);
        ratfn_clear(&c->gap);
        form_clear(&c->stretch);
        form_clear(&c->force);
        form_clear(&c->depth);
        form_clear(&c->engaged);
    }
    FOR_EACH (lookup, table, set->tables, set->table_count)
        lookup_clear(table);
    FOR_EACH (written_call, call, set->calls, set->call_count)
        for (int k = 0; k < call->count; k++)
            form_clear(&call->arguments[k]);
    form_clear(&set->probed);
    FREE_ALL(set->calls, set->laws, set->buckets, set->contacts, set->tables);
}

static ulong hash_form(ulong hash, const form *f)
{
    FOR_EACH (const term, t, f->terms, f->count)
        hash = (hash * 31 + (ulong)(t->signal * 7 + t->order)) * 1000003 +
               fmpz_fdiv_ui(t->coefficient.num->coeffs, 65521);
    return hash * 31;
}

static slong *find_bucket(const law_set *set, const law *wanted)
{
    const ulong hash =
        hash_form(hash_form((ulong)wanted->index * 17 + wanted->kind, &wanted->a), &wanted->b);
    for (ulong at = hash ^ hash >> 23;; at++) {
        slong *bucket = &set->buckets[at % (ulong)set->bucket_count];
        const law *l = *bucket ? &set->laws[*bucket - 1] : NULL;
        if (!l || (l->kind == wanted->kind && l->index == wanted->index &&
                   form_equal(&l->a, &wanted->a) && form_equal(&l->b, &wanted->b)))
            return bucket;
    }
}

slong law_set_add(law_set *set, law wanted)
{
    if (2 * set->count >= set->bucket_count) {
        memory_free(set->buckets);
        set->bucket_count = 8 * set->count + 61;
        set->buckets = NEW(slong, set->bucket_count);
        for (slong k = 0; k < set->count; k++)
            *find_bucket(set, &set->laws[k]) = k + 1;
    }
    slong *bucket = find_bucket(set, &wanted);
    if (*bucket) {
        form_clear(&wanted.a);
        form_clear(&wanted.b);
    } else {
        *APPEND(set->laws, set->count) = wanted;
        *bucket = set->count;
    }
    return *bucket - 1;
}

double constant_of(const form *f)
{
    return f->count ? ratfn_get_double(&f->terms->coefficient) : 0;
}

const char *law_name(const law *l)
{
    static const char *const names[] = {
        [LAW_TABLE] = "table",   [LAW_SLOPE] = "slope", [LAW_FRICTION] = "friction",
        [LAW_RIGID] = "stop",    [LAW_DELAY] = "delay", [LAW_SAMPLE] = "sample",
        [LAW_YIELD] = "plastic", [LAW_LOSS] = "i"};
    return names[l->kind] ? names[l->kind] : "law";
}
