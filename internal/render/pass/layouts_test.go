package pass

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/gpu/gputest"
	"gnomon/scene"
	"gnomon/wgsl"
)

// component is one number in a Go struct.
type component struct {
	field string
	kind  reflect.Kind
}

func addComponents(to map[uintptr]component, typ reflect.Type, offset uintptr, field string) {
	switch typ.Kind() {
	case reflect.Struct:
		for f := range typ.Fields() {
			addComponents(to, f.Type, offset+f.Offset, strings.ToLower(f.Name))
		}
	case reflect.Array:
		for i := range uintptr(typ.Len()) {
			addComponents(to, typ.Elem(), offset+i*typ.Elem().Size(), field)
		}
	default:
		to[offset] = component{field, typ.Kind()}
	}
}

// Each vertex input of a shader is named after the Go field that its attribute starts at.
func TestVertexLayoutsAgreeWithTheirStructsAndShaders(t *testing.T) {
	vertexInputs := regexp.MustCompile(`(?s)fn vertex\((.*?)\) ->`)
	location := regexp.MustCompile(`@location\((\d+)\) (\w+): (\w+)`)
	format := regexp.MustCompile(`^(float|uint|sint|unorm|snorm)(\d+)x?(\d?)$`)
	goKinds := map[string]string{"float": "float", "uint": "uint", "unorm": "uint", "sint": "int", "snorm": "int"}
	wgslKinds := map[string]string{"float": "f", "unorm": "f", "snorm": "f", "uint": "u", "sint": "i"}

	for _, c := range []struct {
		file     string
		buffers  []gpu.VertexLayout
		elements []any
	}{
		{"surface/terrain", terrainBuffers, []any{terrain.Vertex{}, Instance{}}},
		{"surface/buildings", prismBuffers, []any{scene.PrismVertex{}, Instance{}}},
		{"surface/models", modelBuffers, []any{scene.MeshVertex{}, modelInstance{}}},
		{"shadow/casters_model", modelBuffers, []any{scene.MeshVertex{}, modelInstance{}}},
		{"shadow/casters", casterBuffers, []any{terrain.Vertex{}, Instance{}}},
		{"shadow/casters_linear", casterBuffers, []any{scene.PrismVertex{}, Instance{}}},
		{"shadow/horizon_ground", levelBuffers, []any{terrain.Vertex{}, levelInstance{}}},
		{"view/lines", lineBuffers, []any{lineVertex{}}},
	} {
		source := wgsl.Shader{File: c.file}.Source()
		parameters := vertexInputs.FindStringSubmatch(source)[1]
		if _, name, isStruct := strings.Cut(parameters, "vertex: "); isStruct {
			parameters = regexp.MustCompile(`(?s)struct ` + name + ` \{.*?\}`).FindString(source)
		}
		inputs := location.FindAllStringSubmatch(parameters, -1)
		next := 0
		for i, buffer := range c.buffers {
			typ := reflect.TypeOf(c.elements[i])
			if typ.Size() != buffer.Stride {
				t.Errorf("%s: %v has %d bytes, and a stride of %d", c.file, typ, typ.Size(), buffer.Stride)
			}
			components := map[uintptr]component{}
			addComponents(components, typ, 0, "")
			var offset uintptr
			for _, attribute := range buffer.Attributes {
				parts := format.FindStringSubmatch(attribute.Name)
				bits, _ := strconv.Atoi(parts[2])
				count, _ := strconv.Atoi(parts[3])
				wantType := "vec" + parts[3] + wgslKinds[parts[1]]
				if count == 0 {
					count, wantType = 1, wgslKinds[parts[1]]+"32"
				}
				input := inputs[next]
				field := components[offset].field
				if input[1] != strconv.Itoa(next) || input[3] != wantType || !strings.HasPrefix(strings.ToLower(input[2]), field) {
					t.Errorf("%s: %q is given the %s at %v.%s", c.file, input[0], attribute.Name, typ, field)
				}
				if int(attribute.Bytes) != count*bits/8 {
					t.Errorf("%s does not have %d bytes", attribute.Name, attribute.Bytes)
				}
				for range count {
					if got := components[offset]; got.kind.String() != goKinds[parts[1]]+parts[2] {
						t.Errorf("%s: %s reads the %v at byte %d of %v", c.file, attribute.Name, got.kind, offset, typ)
					}
					offset += uintptr(bits / 8)
				}
				next++
			}
		}
		if next != len(inputs) {
			t.Errorf("%s has %d inputs, and is given %d", c.file, len(inputs), next)
		}
	}
}

func TestInstancesOfOneMeshThatFollowEachOtherMakeOneDraw(t *testing.T) {
	mesh := func(triangles int) *scene.Mesh {
		return &scene.Mesh{Vertices: make([]scene.MeshVertex, 1), Indices: make([]uint32, 3*triangles)}
	}
	tree, house, large := mesh(10), mesh(10), mesh(maxInstancedTriangles/2)
	models := &NewContext(gputest.New()).Models
	var draws []ModelDraw
	for _, m := range []*scene.Mesh{tree, tree, tree, house, tree, large, large, large} {
		models.Acquire(m)

		draws = models.AppendDraws(draws, []scene.Instance{{Mesh: m}}, "", globe.Place{}.World())
	}
	var runs [][2]uint32
	for _, d := range draws {
		runs = append(runs, [2]uint32{d.firstInstance, d.instanceCount})
	}
	if want := [][2]uint32{{0, 3}, {3, 1}, {4, 1}, {5, 2}, {7, 1}}; !slices.Equal(runs, want) {
		t.Errorf("the first instances and counts are %v, not %v", runs, want)
	}
}
