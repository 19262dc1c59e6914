package gltf

import (
	"bytes"
	"cmp"
	"image"
	_ "image/jpeg" // the formats of glTF's pictures
	_ "image/png"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"
	_ "golang.org/x/image/webp" // for EXT_texture_webp

	"gnomon/internal/model"
	"gnomon/internal/solid"
)

// mostPicturePixels bounds a picture before it is decoded.
const mostPicturePixels = 8192 * 8192

// look is a material, and the triangles so far that have it.
type look struct {
	part   model.Part
	colour [4]float64
	// leastAlpha is the alpha below which a surface is a hole.
	leastAlpha  float64
	uvName      string
	uvTransform mgl64.Mat3
	indices     []uint32
}

var wraps = map[whole]solid.Wrap{33071: solid.Clamp, 33648: solid.Mirror}

func (m *material) base() (colour [4]float64, use *textureUse) {
	factor, use := m.PBRMetallicRoughness.BaseColorFactor, m.PBRMetallicRoughness.BaseColorTexture
	if older := m.Extensions.SpecularGlossiness; older != nil {
		factor, use = older.DiffuseFactor, older.DiffuseTexture
	}
	return or(factor, [4]float64{1, 1, 1, 1}), use
}

func (f *File) sourceOf(use *textureUse) *whole {
	t := item(f.Textures, use.Index, "texture")
	return cmp.Or(t.Source, t.Extensions.WebP.Source)
}

func (r *reader) lookOf(index whole) *look {
	if r.looks[index] != nil {
		return r.looks[index]
	}
	m := &material{}
	if index >= 0 {
		m = item(r.Materials, index, "material")
	}
	colour, use := m.base()
	l := &look{part: model.Part{Texture: model.NoTexture, DoubleSided: m.DoubleSided}, colour: colour, uvName: "TEXCOORD_0"}
	r.looks[index] = l
	switch m.AlphaMode {
	case "MASK":
		l.leastAlpha = or(m.AlphaCutoff, 0.5)
	case "BLEND": // light is stopped or it is not
		l.leastAlpha = 0.5
	}
	if use != nil && r.sourceOf(use) != nil {
		r.addTexture(l, use)
	}
	return l
}

func (r *reader) addTexture(l *look, use *textureUse) {
	l.part.Texture = r.textureOf(*r.sourceOf(use))
	if index := r.Textures[use.Index].Sampler; index != nil {
		sampler := item(r.Samplers, *index, "sampler")
		l.part.Wraps = [2]solid.Wrap{wraps[sampler.WrapS], wraps[sampler.WrapT]}
	}
	if l.leastAlpha > 0 && !r.model.Textures[l.part.Texture].Opaque() {
		l.part.Cutoff = uint8(math.Ceil(math.MaxUint8 * min(l.leastAlpha/l.colour[3], 1)))
	}
	change := &use.Extensions.Transform
	scale := or(change.Scale, [2]float64{1, 1})
	l.uvName = "TEXCOORD_" + strconv.Itoa(int(or(change.TexCoord, use.TexCoord)))
	// v runs down the picture, so the file's anticlockwise is negative here.
	l.uvTransform = mgl64.Translate2D(change.Offset[0], change.Offset[1]).Mul3(mgl64.HomogRotate2D(-change.Rotation)).Mul3(mgl64.Scale2D(scale[0], scale[1]))
}

func (r *reader) textureOf(source whole) int32 {
	if index, known := r.textures[source]; known {
		return index
	}
	file := r.pictures[source]
	if view := r.Images[source].BufferView; view != nil {
		file = r.view(*view)
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(file)); err == nil && size.Width*size.Height > mostPicturePixels {
		fail("image %d has more pixels than 8192 × 8192", source)
	}
	picture, _, err := image.Decode(bytes.NewReader(file))
	if err != nil || picture.Bounds().Empty() {
		fail("image %d is not a whole PNG, JPEG or WebP file", source)
	}
	r.textures[source] = int32(len(r.model.Textures))
	r.model.Textures = append(r.model.Textures, model.NewTexture(picture, min(len(r.Images), len(r.Materials))))
	return r.textures[source]
}
