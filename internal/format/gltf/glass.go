package gltf

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// A surface that stops this share of the light stops all of it, and any other stops none.
const minOpacity = 0.5

// The bands of a picture that hold transmission, metalness and alpha.
const (
	transmissionBand = 0
	metalBand        = 2
	alphaBand        = 3
)

// glass is a material's KHR_materials_transmission. Each factor is multiplied by its texture, if it has one.
type glass struct {
	transmission, metal       float64
	transmissionUse, metalUse *textureUse
}

func (f *File) glassOf(m *material) (g glass) {
	g.transmission = m.Extensions.Transmission.TransmissionFactor
	if g.transmission <= 0 {
		return glass{}
	}
	g.transmissionUse = f.pictured(m.Extensions.Transmission.TransmissionTexture)
	g.metalUse = f.pictured(m.PBRMetallicRoughness.MetallicRoughnessTexture)
	// Metal lets nothing through, and is glTF's default. But whoever gives transmission and says nothing of metal
	// means glass.
	if g.metalUse != nil {
		g.metal = 1
	}
	g.metal = or(m.PBRMetallicRoughness.MetallicFactor, g.metal)
	return g
}

// lead returns the texture that lays out the holes, or nil if the glass is the same all over.
func (g *glass) lead() *textureUse { return cmp.Or(g.transmissionUse, g.metalUse) }

// opacity is the share of the light that is stopped where the two textures have some values.
func (g *glass) opacity(transmission, metal float64) float64 {
	return 1 - min(g.transmission*transmission, 1)*(1-min(g.metal*metal, 1))
}

// stops reports whether a material stops light where it has an alpha, and its glass an opacity.
func (m *material) stops(alpha, opacity float64) bool {
	if m.AlphaMode == "BLEND" {
		return alpha*opacity >= minOpacity
	}
	return alpha >= m.minAlpha() && opacity >= minOpacity
}

// addGlazing gives a look one texture, with the base colour and a hole wherever light gets through.
// It lies as lead does. A texture that lies otherwise counts by its mean.
func (r *reader) addGlazing(l *look, m *material, g *glass, lead *textureUse) {
	_, baseUse := m.base()
	base := r.layerOf(r.pictured(baseUse), lead)
	transmission := r.layerOf(g.transmissionUse, lead)
	metal := r.layerOf(g.metalUse, lead)
	size := image.Pt(max(base.width, transmission.width, metal.width), max(base.height, transmission.height, metal.height))
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	for texel := range size.X * size.Y {
		at := mgl64.Vec2{(float64(texel%size.X) + 0.5) / float64(size.X), (float64(texel/size.X) + 0.5) / float64(size.Y)}
		colour := picture.Pix[4*texel:][:4]
		copy(colour, base.texel(at))
		opacity := g.opacity(transmission.share(at, transmissionBand), metal.share(at, metalBand))
		colour[alphaBand] = 0
		if m.stops(l.colour[alphaBand]*base.share(at, alphaBand), opacity) {
			colour[alphaBand] = math.MaxUint8
		}
	}
	l.part.Texture = int32(len(r.model.Textures))
	l.part.Cutoff = math.MaxUint8/2 + 1
	r.model.Textures = append(r.model.Textures, scene.NewTexture(picture, r.textureShares()))
	r.lay(l, lead)
}

// layer is one level of a texture.
type layer struct {
	width, height int
	texels        []byte
}

func (r *reader) layerOf(use, lead *textureUse) layer {
	if use == nil {
		return layer{1, 1, []byte{math.MaxUint8, math.MaxUint8, math.MaxUint8, math.MaxUint8}}
	}
	texture := r.decode(*r.sourceOf(use))
	if use.mapping() != lead.mapping() {
		return layer{1, 1, texture.Levels[len(texture.Levels)-1]}
	}
	return layer{int(texture.Width), int(texture.Height), texture.Levels[0]}
}

func (l *layer) texel(at mgl64.Vec2) []byte {
	return l.texels[4*(int(at[1]*float64(l.height))*l.width+int(at[0]*float64(l.width))):][:4]
}

func (l *layer) share(at mgl64.Vec2, band int) float64 {
	return float64(l.texel(at)[band]) / math.MaxUint8
}
