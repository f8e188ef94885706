#include "golden/verify/update.h"
#include "golden/support/preview.h"
#include "golden/verify/digest.h"
#include "rasterizer/files/codec.h"
#include <stdlib.h>
#include <string.h>

typedef struct updating {
    gr_call *call;
    gr_manifest *manifest;
    const gr_case_list *cases;
    gr_bytes *pictures; /* one per case, held until every case has rendered */
    char pictures_path[GR_PATH_BYTES];
} updating;

/* The pictures are for people and live in the repository; the hashes hold the exact result. Leaving out
 * alpha and rounding to every third code, an error of one code at most, saves 40% of their size. */
static bool encode_picture(gr_bytes *encoded, const gr_image *final, gr_error *err)
{
    enum { STEP = 3 };
    gr_image picture;
    if (!gr_preview(&picture, NULL, final, err))
        return false;
    uint8_t *codes = picture.texels;
    for (size_t i = 0, bytes = gr_image_bytes(&picture); i < bytes; i++)
        codes[i] = (uint8_t)((codes[i] + STEP / 2) / STEP * STEP);
    bool ok = gr_encode_opaque_png(encoded, &picture, err);
    gr_image_free(&picture);
    return ok;
}

static bool update_entry(updating *job, int index)
{
    gr_call *call = job->call;
    gr_loaded_case loaded;
    if (!gr_load_case(call, &loaded, &job->cases->at[index]))
        return false;
    gr_manifest_entry actual, *entry = NULL;
    gr_image final = {0};
    if (gr_digest_case(call, &actual, &final, &loaded, true) &&
        encode_picture(&job->pictures[index], &final, &call->error))
        entry = gr_manifest_insert(job->manifest, actual.name, &call->error);
    if (entry) {
        if (!gr_same_targets(entry, &actual))
            printf("%-7s %s\n", entry->targets.count ? "changed" : "new", actual.name);
        gr_manifest_entry replaced = *entry;
        *entry = actual;
        actual = replaced;
    }
    gr_manifest_entry_free(&actual);
    gr_image_free(&final);
    gr_unload_case(&loaded);
    return entry != NULL;
}

static void drop_other_entries(updating *job)
{
    for (int i = job->manifest->count - 1; i >= 0; i--) {
        gr_manifest_entry *entry = &job->manifest->entries[i];
        if (gr_has_case(job->cases, entry->name))
            continue;
        printf("%-7s %s; delete %s/%s.png\n", "gone", entry->name, job->pictures_path, entry->name);
        gr_manifest_remove(job->manifest, entry);
    }
}

static bool write_files(const updating *job, const char *path)
{
    gr_error *err = &job->call->error;
    gr_document text;
    if (!gr_document_open(&text, err))
        return false;
    gr_manifest_print(text.out, job->manifest);
    gr_staging *staging = gr_document_close(&text, err) ? gr_staging_begin(err) : NULL;
    bool ok = staging && gr_stage_folder(staging, job->pictures_path, err) &&
              gr_stage_file(staging, path, text.text, text.bytes, err);
    for (int i = 0; ok && i < job->cases->count; i++) {
        char picture[GR_PATH_BYTES];
        ok = gr_format_path(picture, err, "%s/%s.png", job->pictures_path, job->cases->at[i].name) &&
             gr_stage_file(staging, picture, job->pictures[i].data, job->pictures[i].size, err);
    }
    free(text.text);
    return gr_staging_end(staging, ok, err);
}

bool gr_update_manifest(gr_call *call, gr_manifest *manifest, const char *path, const gr_case_list *cases,
                        bool complete)
{
    updating job = {call, manifest, cases, calloc((size_t)cases->count, sizeof(gr_bytes))};
    if (!job.pictures)
        return gr_fail(&call->error, GR_ERROR_MEMORY, "no memory for the pictures");
    const char *slash = strrchr(path, '/');
    bool ok = gr_format_path(job.pictures_path, &call->error, "%.*spictures",
                             slash ? (int)(slash + 1 - path) : 0, path);
    for (int i = 0; ok && i < cases->count; i++)
        ok = update_entry(&job, i);
    if (ok && complete)
        drop_other_entries(&job);
    ok = ok && write_files(&job, path);
    if (ok)
        printf("wrote %d of the %d cases in %s, and their pictures\n", cases->count, manifest->count, path);
    for (int i = 0; i < cases->count; i++)
        free(job.pictures[i].data);
    free(job.pictures);
    return ok;
}
