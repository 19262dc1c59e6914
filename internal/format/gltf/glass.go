package gltf

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// A surface that blocks at least this share of the light is treated as opaque, and any other as a hole.
const minOpacity = 0.5

// The channels of a texture that hold transmission, metalness and alpha.
const (
	transmissionChannel = 0
	metalChannel        = 2
	alphaChannel        = 3
)

// glass is a material's KHR_materials_transmission. Each factor is multiplied by its texture, if it has one.
type glass struct {
	transmission, metal               float64
	transmissionTexture, metalTexture *textureInfo
}

func (f *File) glassOf(m *material) (g glass) {
	g.transmission = m.Extensions.Transmission.TransmissionFactor
	if g.transmission <= 0 {
		return glass{}
	}
	g.transmissionTexture = f.withImage(m.Extensions.Transmission.TransmissionTexture)
	g.metalTexture = f.withImage(m.PBRMetallicRoughness.MetallicRoughnessTexture)
	// Metal transmits nothing, and glTF's default metallicFactor is 1. But a material that sets transmission and omits
	// the factor is meant to be glass, so the default applies only with a metalness texture.
	if g.metalTexture != nil {
		g.metal = 1
	}
	g.metal = or(m.PBRMetallicRoughness.MetallicFactor, g.metal)
	return g
}

// primary returns the texture whose mapping positions the holes, or nil if the glass is uniform.
func (g *glass) primary() *textureInfo { return cmp.Or(g.transmissionTexture, g.metalTexture) }

// opacity returns the share of the light that is blocked, given a sample of each of the two textures.
func (g *glass) opacity(transmission, metal float64) float64 {
	return 1 - min(g.transmission*transmission, 1)*(1-min(g.metal*metal, 1))
}

// blocksLight reports whether a material is opaque where it has a given alpha, and its glass a given opacity.
func (m *material) blocksLight(alpha, opacity float64) bool {
	if m.AlphaMode == "BLEND" {
		return alpha*opacity >= minOpacity
	}
	return alpha >= m.minAlpha() && opacity >= minOpacity
}

// bakeGlass gives a batch one texture that has the base colour, and a hole wherever light passes. It uses the mapping
// of the primary texture. A texture with a different mapping contributes its mean value.
func (r *reader) bakeGlass(b *batch, m *material, g *glass, primary *textureInfo) {
	_, baseInfo := m.base()
	base := r.levelOf(r.withImage(baseInfo), primary)
	transmission := r.levelOf(g.transmissionTexture, primary)
	metal := r.levelOf(g.metalTexture, primary)
	width := max(base.width, transmission.width, metal.width)
	height := max(base.height, transmission.height, metal.height)
	baked := image.NewNRGBA(image.Rect(0, 0, width, height))
	for texel := range width * height {
		uv := mgl64.Vec2{(float64(texel%width) + 0.5) / float64(width), (float64(texel/width) + 0.5) / float64(height)}
		colour := baked.Pix[4*texel:][:4]
		copy(colour, base.texel(uv))
		opacity := g.opacity(transmission.sample(uv, transmissionChannel), metal.sample(uv, metalChannel))
		colour[alphaChannel] = 0
		if m.blocksLight(b.colour[alphaChannel]*base.sample(uv, alphaChannel), opacity) {
			colour[alphaChannel] = math.MaxUint8
		}
	}
	b.part.Texture = int32(len(r.model.Textures))
	b.part.Cutoff = math.MaxUint8/2 + 1
	r.model.Textures = append(r.model.Textures, scene.NewTexture(baked, r.maxTextures()))
	r.setSampling(b, primary)
}

// mipLevel is one level of a texture.
type mipLevel struct {
	width, height int
	texels        []byte
}

func (r *reader) levelOf(info, primary *textureInfo) mipLevel {
	if info == nil {
		return mipLevel{1, 1, []byte{255, 255, 255, 255}}
	}
	texture := r.decodeImage(*r.sourceOf(info))
	if info.mapping() != primary.mapping() {
		return mipLevel{1, 1, texture.Levels[len(texture.Levels)-1]}
	}
	return mipLevel{int(texture.Width), int(texture.Height), texture.Levels[0]}
}

func (l *mipLevel) texel(uv mgl64.Vec2) []byte {
	return l.texels[4*(int(uv[1]*float64(l.height))*l.width+int(uv[0]*float64(l.width))):][:4]
}

func (l *mipLevel) sample(uv mgl64.Vec2, channel int) float64 {
	return float64(l.texel(uv)[channel]) / math.MaxUint8
}
