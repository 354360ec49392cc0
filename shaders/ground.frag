// A pool of light on the floor, and in it the blurred silhouette of the mesh.
uniform sampler2D silhouette;
in vec2 place;
in vec4 clip;
out vec4 colour;

void main() {
  if (gl_FrontFacing) discard;  // Seen from below.
  float shadow = texture(silhouette, place / 2.0 + 0.5).r;
  float pool = 0.3 * smoothstep(0.0, 0.7, 1.0 - length(place));
  colour = mix(vec4(vec3(0.92), 1) * pool, vec4(0, 0, 0, 0.85), shadow);
  // The view has no frame, so the floor fades before its edges.
  vec2 edge = pow(abs(clip.xy / clip.w), vec2(3, 10));
  colour *= smoothstep(0.0, 1.0, 1.0 - edge.x - edge.y);
}
