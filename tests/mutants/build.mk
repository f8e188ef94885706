# make mutants    plants bugs, renders them on the OpenGL driver, and expects `check` to catch each
.PHONY: mutants
mutants: $(BUILD)/goldrast-mutants
	$(BUILD)/goldrast-mutants named

$(BUILD)/goldrast-mutants: $(call objects,$(call sources,tests/mutants)) $(GL_LIBRARIES)
	$(LINK_GL)
