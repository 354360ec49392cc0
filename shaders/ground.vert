uniform mat4 transform;
uniform vec3 centre;
uniform float reach;
out vec2 place;
out vec4 clip;

void main() {
  place = quad_corner(gl_VertexID);
  gl_Position = clip = transform * vec4(centre + reach * vec3(place.x, -0.002, place.y), 1);
}
