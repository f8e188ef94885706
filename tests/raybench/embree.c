/* Embree at its best: a high-quality hierarchy, every query mode, and rays ordered so that each packet
 * is a compact patch of the hemisphere. */
#include "tests/raybench/raybench.h"

#ifdef HAVE_EMBREE
#include <embree3/rtcore.h>

enum { PACKET = 16, PACKETS = BENCH_RAYS / PACKET };

typedef struct embree_state {
    RTCScene scene;
    float local[3][BENCH_RAYS];
    int ray_at[BENCH_RAYS];
} embree_state;

typedef struct embree_mode {
    const embree_state *state;
    enum { SINGLE, PACKETS_OF_16, STREAM } query;
    enum RTCIntersectContextFlags flags;
} embree_mode;

static void fill_packet(struct RTCRay16 *restrict packet, const embree_state *restrict s, gr_bundle b,
                        int first)
{
    for (int i = 0; i < PACKET; i++) {
        float x = s->local[0][first + i], y = s->local[1][first + i], z = s->local[2][first + i];
        packet->dir_x[i] = x * b.axes[0].x + y * b.axes[1].x + z * b.axes[2].x;
        packet->dir_y[i] = x * b.axes[0].y + y * b.axes[1].y + z * b.axes[2].y;
        packet->dir_z[i] = x * b.axes[0].z + y * b.axes[1].z + z * b.axes[2].z;
        packet->org_x[i] = b.origin.x;
        packet->org_y[i] = b.origin.y;
        packet->org_z[i] = b.origin.z;
        packet->tnear[i] = packet->time[i] = 0;
        packet->tfar[i] = INFINITY;
        packet->mask[i] = ~0U;
        packet->flags[i] = packet->id[i] = 0;
    }
}

static void cast_singly(RTCScene scene, struct RTCIntersectContext *context, struct RTCRay16 *p)
{
    for (int i = 0; i < PACKET; i++) {
        struct RTCRay ray = {p->org_x[i], p->org_y[i], p->org_z[i], 0,        p->dir_x[i],
                             p->dir_y[i], p->dir_z[i], 0,           INFINITY, ~0U};
        rtcOccluded1(scene, context, &ray);
        p->tfar[i] = ray.tfar;
    }
}

static void cast(uint32_t *open, const void *state, const gr_bundle *bundle)
{
    static _Alignas(64)
        const int valid[PACKET] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    const embree_mode *mode = state;
    const embree_state *s = mode->state;
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = mode->flags;
    struct RTCRay16 packets[PACKETS];
    for (int p = 0; p < PACKETS; p++) {
        fill_packet(&packets[p], s, *bundle, p * PACKET);
        if (mode->query == SINGLE)
            cast_singly(s->scene, &context, &packets[p]);
        if (mode->query == PACKETS_OF_16)
            rtcOccluded16(valid, s->scene, &context, &packets[p]);
    }
    if (mode->query == STREAM)
        rtcOccludedNM(s->scene, &context, (struct RTCRayN *)packets, PACKET, PACKETS, sizeof packets[0]);
    for (int i = 0; i < BENCH_RAYS; i++)
        open[s->ray_at[i] / 32] |= (uint32_t)(packets[i / PACKET].tfar[i % PACKET] > 0) << s->ray_at[i] % 32;
}

static RTCScene build_scene(const gr_mesh *mesh)
{
    RTCDevice device = rtcNewDevice("frequency_level=simd512");
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh->vertices, 0,
                               sizeof(gr_vertex), mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0,
                               3 * sizeof(uint32_t), mesh->index_count / 3);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene);
    return scene;
}

int embree_contenders(ray_contender *contenders, const ray_load *load)
{
    static embree_state state;
    static const embree_mode modes[] = {{&state, SINGLE, RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT},
                                        {&state, PACKETS_OF_16, RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT},
                                        {&state, PACKETS_OF_16, RTC_INTERSECT_CONTEXT_FLAG_COHERENT},
                                        {&state, STREAM, RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT},
                                        {&state, STREAM, RTC_INTERSECT_CONTEXT_FLAG_COHERENT}};
    static const char *const names[] = {"embree rtcOccluded1", "embree packets", "embree coherent packets",
                                        "embree stream", "embree coherent stream"};
    state.scene = build_scene(load->mesh);
    for (int i = 0; i < BENCH_RAYS; i++) {
        /* In a band of 256 consecutive rays, those 16 apart share a sixteenth of the azimuths. */
        int ray = state.ray_at[i] = i / 256 * 256 + i % 16 * 16 + i / 16 % 16;
        gr_vec3 direction = gr_ray_direction(load->rays, ray);
        state.local[0][i] = direction.x;
        state.local[1][i] = direction.y;
        state.local[2][i] = direction.z;
    }
    int count = sizeof modes / sizeof *modes;
    for (int i = 0; i < count; i++)
        contenders[i] = (ray_contender){names[i], cast, &modes[i]};
    return count;
}

#else

int embree_contenders(ray_contender *contenders, const ray_load *load)
{
    (void)contenders, (void)load;
    return 0;
}

#endif
