package gltf_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/raw"
	"gnomon/scene/bvh"
)

func imageURI(west, east [4]byte) string {
	var file bytes.Buffer
	_ = png.Encode(&file, &image.NRGBA{Pix: append(west[:], east[:]...), Stride: 8, Rect: image.Rect(0, 0, 2, 1)})
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}

// pane is the fixture's triangle, whose textures change 2 m to the east. The first is red only to the west,
// the second blue only to the west, and the third has an alpha only to the west.
func pane(material string, changes ...string) []byte {
	return GLB(raw.Bytes([]float32{0, 0, 1, 0, 0, 1}), append([]string{
		views(24),
		`"accessors": [` + Positions + `, {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"}]`,
		mesh(`"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0`),
		`"extensionsRequired": ["KHR_materials_transmission", "KHR_materials_volume"]`,
		`"textures": [{"source": 0}, {"source": 1}, {"source": 2}]`,
		`"images": [{"uri": "` + imageURI([4]byte{255, 0, 0, 255}, [4]byte{0, 255, 255, 255}) + `"},
			{"uri": "` + imageURI([4]byte{0, 0, 255, 255}, [4]byte{255, 255, 0, 255}) + `"},
			{"uri": "` + imageURI([4]byte{9, 9, 9, 255}, [4]byte{9, 9, 9, 0}) + `"}]`,
		`"materials": [{` + material + `}]`,
	}, changes...)...)
}

func transmitting(members string) string {
	return `"extensions": {"KHR_materials_transmission": {` + members + `}}`
}

func TestGlassIsOpaqueOnlyWhereItBlocksHalfTheLight(t *testing.T) {
	whole := transmitting(`"transmissionFactor": 1`)
	western := transmitting(`"transmissionFactor": 1, "transmissionTexture": {"index": 0}`)
	pbr := func(members string) string { return `, "pbrMetallicRoughness": {` + members + `}` }
	blended := `, "alphaMode": "BLEND"` + pbr(`"baseColorFactor": [1, 1, 1, 0.6]`)
	for material, wantStopped := range map[string][2]bool{
		whole:            {false, false},
		transmitting(``): {true, true},
		transmitting(`"transmissionFactor": 0.6`):                                    {false, false},
		transmitting(`"transmissionFactor": 0.4`):                                    {true, true},
		transmitting(`"transmissionFactor": 0.1`) + blended:                          {true, true},
		transmitting(`"transmissionFactor": 0.3`) + blended:                          {false, false},
		whole + pbr(`"metallicFactor": 1`):                                           {true, true},
		whole + pbr(`"metallicFactor": 0.2`):                                         {false, false},
		whole + pbr(`"metallicRoughnessTexture": {"index": 1}`):                      {true, false},
		whole + pbr(`"metallicRoughnessTexture": {"index": 1}, "metallicFactor": 0`): {false, false},
		western: {false, true},
		western + pbr(`"baseColorTexture": {"index": 2}`):                              {false, true},
		western + pbr(`"baseColorTexture": {"index": 2}`) + `, "alphaMode": "MASK"`:    {false, false},
		transmitting(`"transmissionFactor": 0.4, "transmissionTexture": {"index": 0}`): {true, true},
	} {
		placed := bvh.Instance{Mesh: mustRead(t, pane(material)).BVH()}
		placed.Scale = 1
		placed.Axes = globe.Frame{East: mgl64.Vec3{1, 0, 0}, North: mgl64.Vec3{0, 1, 0}, Up: mgl64.Vec3{0, 0, 1}}
		for side, eastM := range []float64{1, 3} {
			_, met := placed.Cast(&placed.Pose, globe.Ray{Origin: mgl64.Vec3{eastM, 0.5, 0}, Direction: placed.Axes.Up}, 10)
			if (met != nil) != wantStopped[side] {
				t.Errorf("%s: %g m to the east, it meets %v", material, eastM, met)
			}
		}
	}
}

func TestGlassWithoutItsImageOpensWithADefect(t *testing.T) {
	material := transmitting(`"transmissionFactor": 1, "transmissionTexture": {"index": 0}`)
	m := mustRead(t, pane(material, `"images": [{"uri": "gone.png"}]`))
	if !strings.Contains(m.Defect, "it needs gone.png") {
		t.Errorf("the defect is %q", m.Defect)
	}
}
