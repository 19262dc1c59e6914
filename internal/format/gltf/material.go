package gltf

import (
	"bytes"
	"cmp"
	"image"
	_ "image/jpeg" // the formats of glTF's pictures
	_ "image/png"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"
	_ "golang.org/x/image/webp" // for EXT_texture_webp

	"gnomon/scene"
	"gnomon/scene/bvh"
)

// maxPicturePixels bounds a picture before it is decoded.
const maxPicturePixels = 8192 * 8192

// look is a material, and the triangles so far that have it.
type look struct {
	part   scene.Part
	colour [4]float64
	// minAlpha is the alpha below which a surface is a hole.
	minAlpha float64
	mapping
	indices []uint32
}

var wraps = map[whole]bvh.Wrap{33071: bvh.Clamp, 33648: bvh.Mirror}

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

// pictured returns a use of a texture, or nil if there is none or it has no picture.
func (f *File) pictured(use *textureUse) *textureUse {
	if use == nil || f.sourceOf(use) == nil {
		return nil
	}
	return use
}

// textureUses returns those that decide a material's colour and its holes.
func (f *File) textureUses(m *material) []*textureUse {
	_, base := m.base()
	g := f.glassOf(m)
	uses := []*textureUse{f.pictured(base), g.transmissionUse, g.metalUse}
	return slices.DeleteFunc(uses, func(use *textureUse) bool { return use == nil })
}

// minAlpha is the alpha below which the material is a hole.
func (m *material) minAlpha() float64 {
	switch m.AlphaMode {
	case "MASK":
		return or(m.AlphaCutoff, 0.5)
	case "BLEND":
		return minOpacity
	}
	return 0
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
	l := &look{part: scene.Part{Texture: scene.NoTexture, DoubleSided: m.DoubleSided}, colour: colour}
	l.uvName = "TEXCOORD_0"
	l.minAlpha = m.minAlpha()
	r.looks[index] = l
	g := r.glassOf(m)
	r.hasGlass = r.hasGlass || g.transmission > 0 || m.AlphaMode == "BLEND"
	if lead := g.lead(); lead != nil {
		r.addGlazing(l, m, &g, lead)
		return l
	}
	opacity := g.opacity(1, 1)
	if !m.stops(1, opacity) {
		l.minAlpha = math.Inf(1)
		return l
	}
	if m.AlphaMode == "BLEND" {
		l.minAlpha /= opacity
	}
	if r.pictured(use) != nil {
		r.addTexture(l, use)
	}
	return l
}

func (r *reader) addTexture(l *look, use *textureUse) {
	source := *r.sourceOf(use)
	if _, known := r.textures[source]; !known {
		r.textures[source] = int32(len(r.model.Textures))
		r.model.Textures = append(r.model.Textures, *r.decode(source))
	}
	l.part.Texture = r.textures[source]
	if l.minAlpha > 0 && !r.model.Textures[l.part.Texture].Opaque() {
		l.part.Cutoff = uint8(math.Ceil(math.MaxUint8 * min(l.minAlpha/l.colour[3], 1)))
	}
	r.lay(l, use)
}

// mapping is how a texture lies on a mesh.
type mapping struct {
	uvName      string
	uvTransform mgl64.Mat3
}

func (u *textureUse) mapping() mapping {
	change := &u.Extensions.Transform
	scale := or(change.Scale, [2]float64{1, 1})
	return mapping{
		uvName: "TEXCOORD_" + strconv.Itoa(int(or(change.TexCoord, u.TexCoord))),
		uvTransform: mgl64.Translate2D(change.Offset[0], change.Offset[1]).
			Mul3(mgl64.HomogRotate2D(-change.Rotation)). // v runs down, so the file's anticlockwise is negative here
			Mul3(mgl64.Scale2D(scale[0], scale[1])),
	}
}

// lay has a look's texture lie and wrap as a use says.
func (f *File) lay(l *look, use *textureUse) {
	l.mapping = use.mapping()
	if index := f.Textures[use.Index].Sampler; index != nil {
		sampler := item(f.Samplers, *index, "sampler")
		l.part.Wraps = [2]bvh.Wrap{wraps[sampler.WrapS], wraps[sampler.WrapT]}
	}
}

func (f *File) pictureFile(source whole) []byte {
	if view := item(f.Images, source, "image").BufferView; view != nil {
		return f.bytesIn(item(f.BufferViews, *view, "buffer view").bufferRange)
	}
	return f.pictures[source]
}

// textureShares is the most textures that the model can have: one for each picture, or for each glazed material.
func (f *File) textureShares() int {
	return min(len(f.Images)+f.glazings, len(f.Materials))
}

func (r *reader) decode(source whole) *scene.Texture {
	if r.decoded[source] != nil {
		return r.decoded[source]
	}
	file := r.pictureFile(source)
	if size, _, err := image.DecodeConfig(bytes.NewReader(file)); err == nil && size.Width*size.Height > maxPicturePixels {
		fail("image %d has more pixels than 8192 × 8192", source)
	}
	picture, _, err := image.Decode(bytes.NewReader(file))
	if err != nil || picture.Bounds().Empty() {
		fail("image %d is not a whole PNG, JPEG or WebP file", source)
	}
	r.decoded[source] = new(scene.NewTexture(picture, r.textureShares()))
	return r.decoded[source]
}
