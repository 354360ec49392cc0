uniform vec3 paper;
out vec4 colour;

void main() {
  colour = vec4(paper, 1);
}
