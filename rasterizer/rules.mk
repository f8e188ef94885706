# The rules that compile C and shaders, for goldrast's own Makefile and for the installed goldrast.mk.
# Each first includes variants.mk, and sets BUILD, COMPILE, SHADERC and SHADER_PATH.

.SECONDARY:
.DELETE_ON_ERROR:

# A recipe's $(call gr_step,WORD) prints one short line. V=1 prints whole commands instead.
ifneq ($(V),1)
GR_SAYS_STEPS := $(if $(findstring s,$(firstword -$(MAKEFLAGS))),,yes)
gr_step = $(if $(GR_SAYS_STEPS),printf '  %-8s%s\n' $(1) '$(or $(2),$@)';)
.SILENT:
endif

# The objects of some sources. NAME.lanes.c and NAME.shader have one for each variant.
gr_objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %.lanes.c,$(filter %.c,$(1)))) \
    $(foreach v,$(GR_VARIANTS),$(patsubst %.lanes.c,$(BUILD)/obj/%.$(v).o,$(filter %.lanes.c,$(1))) \
        $(patsubst %,$(BUILD)/obj/%.$(v).o,$(filter %.shader,$(1))))

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call gr_step,CC) $(COMPILE) -c $< -o $@

$(BUILD)/gen/%.shader.c: %.shader $(SHADERC)
	@mkdir -p $(@D)
	$(call gr_step,SHADER,$<) $(SHADERC) $(addprefix -I ,$(SHADER_PATH)) -M $@.d -o $@ $<

# gcc otherwise rebuilds integer vector constants from scalars inside loops, which costs about 5%, moves
# scalar arithmetic into vector registers, and fills small structs with slow string instructions.
GR_GCC_TUNING = -mtune-ctrl=^inter_unit_moves_to_vec -mno-stv \
    -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign
GR_TUNING := $(shell $(CC) $(GR_GCC_TUNING) -Werror -E -x c /dev/null >/dev/null 2>&1 && echo $(GR_GCC_TUNING))

# gcc takes longer to read immintrin.h than to compile most shaders, so it is precompiled. A compiler
# that cannot use the result reads the header itself.
gr_precompiled = $(if $(filter avx%,$(1)),$(BUILD)/pch/$(1)/intrinsics.h.gch)
gr_variant_flags = $(GR_FLAGS_$(1)) $(if $(call gr_precompiled,$(1)),$(GR_TUNING) -I$(BUILD)/pch/$(1) -include intrinsics.h)

$(BUILD)/pch/%/intrinsics.h:
	@mkdir -p $(@D)
	echo '#include <immintrin.h>' >$@

$(BUILD)/pch/%/intrinsics.h.gch: $(BUILD)/pch/%/intrinsics.h
	$(call gr_step,CC) $(COMPILE) $(GR_FLAGS_$*) $(GR_TUNING) -x c-header -c $< -o $@

define gr_variant_rules
$(BUILD)/obj/%.$(1).o: %.lanes.c | $(call gr_precompiled,$(1))
	@mkdir -p $$(@D)
	$$(call gr_step,CC) $$(COMPILE) $$(call gr_variant_flags,$(1)) -c $$< -o $$@
$(BUILD)/obj/%.shader.$(1).o: $(BUILD)/gen/%.shader.c | $(call gr_precompiled,$(1))
	@mkdir -p $$(@D)
	$$(call gr_step,CC) $$(COMPILE) $$(call gr_variant_flags,$(1)) -c $$< -o $$@
endef
$(foreach v,$(GR_VARIANTS),$(eval $(call gr_variant_rules,$(v))))

# `make clean all` must do one after the other, and forget the files that it removes.
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
else
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
endif
