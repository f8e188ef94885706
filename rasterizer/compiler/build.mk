# The shader compiler runs during the build, so it is made for the host.
$(BUILD)/host/%.o: %.c
	@mkdir -p $(@D)
	$(call gr_step,CC) $(HOST_CC) $(LANGUAGE) $(WARNINGS) -MMD -MP $(HOST_CFLAGS) $(GR_FLOAT_FLAGS) -c $< -o $@

# It holds the text of each NAME.glsl beside the ABI as the string gr_text_NAME_glsl.
$(BUILD)/host/%.o: %.glsl
	@mkdir -p $(@D)
	$(call embed,$(HOST_CC))

$(SHADERC): $(patsubst %,$(BUILD)/host/%.o,$(basename $(wildcard rasterizer/compiler/*.c rasterizer/shading/*.glsl)))
	$(call gr_step,LINK) $(HOST_CC) $(HOST_CFLAGS) -o $@ $^ -lm
