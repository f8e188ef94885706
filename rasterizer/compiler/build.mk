# The shader compiler runs during the build, so it is made for the host.
$(BUILD)/host/%.o: %.c
	@mkdir -p $(@D)
	$(HOST_CC) $(LANGUAGE) $(WARNINGS) -MMD -MP $(HOST_CFLAGS) $(GR_FLOAT_FLAGS) -c $< -o $@

# It holds the text of each NAME.glsl beside the ABI as the string gr_text_NAME_glsl.
$(BUILD)/host/%.o: %.glsl
	@mkdir -p $(@D)
	{ echo 'const char gr_text_$(*F)_glsl[] = {'; od -An -v -td1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } | \
	    $(HOST_CC) -w -x c -c - -o $@

$(SHADERC): $(patsubst %,$(BUILD)/host/%.o,$(basename $(wildcard rasterizer/compiler/*.c rasterizer/shading/*.glsl)))
	$(HOST_CC) $(HOST_CFLAGS) -o $@ $^ -lm
