/* A stage's inputs and outputs (rasterizer/shading/shader_abi.h). The fragment stage comes first, since
 * the vertex stage computes only the varyings that it reads. */
#include "rasterizer/api/limits.h"
#include "rasterizer/compiler/analysis.h"
#include "rasterizer/compiler/lower.h"

typedef struct varying_component {
    const symbol *variable;
    int component;
    instruction *input;
} varying_component;

typedef LIST(varying_component) component_list;

static port *new_port(const symbol *variable, int component, const char *row)
{
    const char *glsl =
        is_scalar(variable->type) ? variable->name : gr_string("%s.%c", variable->name, "xyzw"[component]);
    return BOX(port, glsl, row, variable->type->scalar, .built_in = starts_with(variable->name, "gl_"));
}

/* Gives the variable slots that hold inputs. `row_pattern` takes a row number as $0. */
static value bind_input(lowering *l, symbol *variable, const char *row_pattern, int first_row)
{
    value v = gr_new_value(variable->type);
    for (int i = 0; i < v.type->rows; i++) {
        const char *number = gr_string("%d", first_row + i);
        port *from = new_port(variable, i, gr_fill_in(row_pattern, &number));
        v.parts[i] = gr_emit(l->ir, (instruction){OP_INPUT, kind_of(from->scalar), .port = from});
    }
    variable->slot = gr_push_slots(l, v);
    return v;
}

static void bind_zeros(lowering *l, symbol *variable)
{
    variable->slot = gr_push_slots(l, gr_filled(l, variable->type, false));
}

static void write_output(lowering *l, port *to, instruction *x)
{
    gr_emit(l->ir, (instruction){OP_OUTPUT, KIND_NONE, OPERANDS(x), .port = to});
}

static lowering begin_stage(const module *shader, gr_stage stage)
{
    lowering l = {gr_new_program(stage), shader,
                  .uniforms = NEW(instruction *, shader->uniform_block->scalars)};
    move_to(&l, shader->entry[stage]->at);
    push_flag(&l, true);
    leaf_list leaves = gr_leaves(shader->uniform_block, "");
    for (const member *leaf = leaves.items; leaves.count--; leaf++) {
        int rows = leaf->type->rows;
        for (int i = 0; i < leaf->type->scalars; i++) {
            int packed = leaf->offset[LAYOUT_PACKED] + i,
                std140 = leaf->offset[LAYOUT_STD140] + i / rows * 4 + i % rows;
            l.uniforms[packed] = gr_emit(
                l.ir, (instruction){OP_LOAD, kind_of(leaf->type->scalar), .offset = {packed, std140}});
        }
    }
    return l;
}

static void write_colors(lowering *l)
{
    EACH (output, l->shader->outputs) {
        for (int i = 0; i < 4; i++) {
            port *to = BOX(port, gr_string("gr_%s.%c", output->name, "xyzw"[i]),
                           gr_string("gr_colors[%d]", 4 * output->index + i));
            instruction *x = i < output->type->rows ? l->slots.items[output->slot + i]
                                                    : gr_float_constant(l->ir, i == 3 ? 1.0F : 0.0F);
            write_output(l, to, gr_settle_nan(l->ir, x));
        }
    }
}

/* Keeps the components that are read, and gives them rows. */
static component_list assign_varying_rows(stages *result, component_list all)
{
    component_list read = {0};
    for (int mode = GR_SMOOTH; mode <= GR_FLAT; mode++) {
        for (int i = 0; i < all.count; i++) {
            const varying_component *c = &all.items[i];
            if (!c->input->is.live || (int)c->variable->interpolation != mode)
                continue;
            if (read.count == GR_MAX_VARYINGS)
                gr_refuse(c->variable->at, "fragment() reads more than %d varying components",
                          GR_MAX_VARYINGS);
            if (!c->variable->reached[GR_STAGE_VERTEX])
                gr_refuse(c->variable->at, "fragment() reads '%s', which vertex() never writes",
                          c->variable->name);
            c->input->port->row = gr_string("gr_varyings[%d]", read.count);
            result->varying_counts[mode]++;
            PUSH(result->varyings, c->input->port);
            PUSH(read, *c);
        }
    }
    return read;
}

static component_list lower_fragment(stages *result, const module *shader)
{
    lowering l = begin_stage(shader, GR_STAGE_FRAGMENT);
    component_list components = {0};
    EACH (varying, shader->varyings) {
        value v = bind_input(&l, varying, "", 0);
        for (int i = 0; i < v.type->rows; i++) {
            v.parts[i]->port->interpolated = varying->interpolation != GR_FLAT;
            PUSH(components, (varying_component){varying, i, v.parts[i]});
        }
    }
    value coord = bind_input(&l, gr_find_global(shader, "gl_FragCoord"), "gr_batch->coord[$0]", 0);
    for (int i = 0; i < 4; i++) {
        coord.parts[i]->port->pixel_axis = i < 2 ? i + 1 : 0;
        coord.parts[i]->port->interpolated = i >= 2;
    }
    value facing = bind_input(&l, gr_find_global(shader, "gl_FrontFacing"), "gr_batch->front", 0);
    symbol *depth = gr_find_global(shader, "gl_FragDepth");
    depth->slot = gr_push_slots(&l, (value){depth->type, &coord.parts[2]});
    EACH (output, shader->outputs)
        bind_zeros(&l, output);

    gr_inline(&l, shader->entry[GR_STAGE_FRAGMENT], NULL);

    write_colors(&l);
    result->writes_depth = depth->reached[GR_STAGE_FRAGMENT];
    if (result->writes_depth)
        write_output(&l, new_port(depth, 0, "gr_batch->depth"),
                     gr_settle_nan(l.ir, l.slots.items[depth->slot]));
    gr_analyze(l.ir, TARGET_LANES);
    for (int i = 0; i < 4; i++)
        result->reads_coord[i] = coord.parts[i]->is.live;
    result->reads_facing = facing.parts[0]->is.live;
    EACH (x, l.ir->all)
        result->discards |= x->op == OP_DISCARD && x->is.live;
    result->programs[GR_STAGE_FRAGMENT] = l.ir;
    return assign_varying_rows(result, components);
}

static program *lower_vertex(const module *shader, component_list varyings)
{
    lowering l = begin_stage(shader, GR_STAGE_VERTEX);
    int row = 0;
    EACH (attribute, shader->attributes)
        row += bind_input(&l, attribute, "gr_attributes[$0]", row).type->rows;
    bind_input(&l, gr_find_global(shader, "gl_VertexID"), "gr_batch->vertex_id", 0);
    bind_input(&l, gr_find_global(shader, "gl_InstanceID"), "gr_batch->instance_id", 0);
    symbol *position = gr_find_global(shader, "gl_Position");
    if (!position->reached[GR_STAGE_VERTEX])
        gr_refuse(shader->entry[GR_STAGE_VERTEX]->at, "vertex() never writes gl_Position");
    bind_zeros(&l, position);
    EACH (varying, shader->varyings)
        bind_zeros(&l, varying);

    gr_inline(&l, shader->entry[GR_STAGE_VERTEX], NULL);

    for (int i = 0; i < 4; i++)
        write_output(&l, new_port(position, i, gr_string("gr_out[%d]", i)),
                     l.slots.items[position->slot + i]);
    for (int i = 0; i < varyings.count; i++) {
        const varying_component *c = &varyings.items[i];
        instruction *x = l.slots.items[c->variable->slot + c->component];
        /* Interpolation loses a NaN's bits anyway. */
        write_output(&l, new_port(c->variable, c->component, gr_string("gr_out[%d]", 4 + i)),
                     c->variable->interpolation == GR_FLAT ? gr_settle_nan(l.ir, x) : x);
    }
    return l.ir;
}

stages gr_lower(const module *shader)
{
    stages result = {0};
    component_list varyings = {0};
    if (shader->entry[GR_STAGE_FRAGMENT])
        varyings = lower_fragment(&result, shader);
    result.programs[GR_STAGE_VERTEX] = lower_vertex(shader, varyings);
    return result;
}
