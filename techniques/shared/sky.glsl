// The scene's sky colours, as a gradient.

uniform vec3 sky_horizon;
uniform vec3 sky_zenith;

// `up` is the y of a unit direction in world space.
vec3 sky_gradient(float up)
{
    // The haze hugs the horizon, and below it the ground is a little darker.
    float lowness = 1.0 - saturate(up);
    float haze = lowness * lowness * (lowness * lowness);
    return mix(sky_zenith, sky_horizon, haze) * (1.0 - 0.6 * saturate(-up));
}
