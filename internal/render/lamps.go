package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
	"gnomon/shadows"
)

// Depth is linear, so 16 bits are even over the range: a millimetre in 65 m.
const lampMapFormat = "depth16unorm"

// lamps draws the maps of spot and point lights.
type lamps struct {
	shadowing
	// draws has the faces of all lamps, in order.
	draws []drawList
}

// lampUniforms is Lamp in wgsl/lamps.wgsl.
type lampUniforms struct {
	eyeM       mgl32.Vec3
	rangeM     float32
	candelas   mgl32.Vec3
	firstFace  uint32
	axes       [3]mgl32.Vec4
	coneCos    mgl32.Vec2
	texelSlope float32
	_          float32
}

func (l *lamps) shadowPasses() {
	l.inputs, l.uploadedBytes = l.inputs[:0], 0
	if len(l.frame.Lamps) == 0 {
		return
	}
	var uniforms []lampUniforms
	var projections []projection
	for i := range l.frame.Lamps {
		lamp := &l.frame.Lamps[i]
		u := newLampUniforms(lamp, l.frame.View)
		u.firstFace = uint32(len(projections))
		uniforms = append(uniforms, u)
		for face := range lamp.Faces {
			projections = append(projections, projection{clipFromEye: narrow(lamp.ClipFromEye(face)), measure: u.eyeM.Vec4(1 / u.rangeM)})
		}
	}
	// In steps, so that a lamp passing out of view seldom makes the texture again.
	const layersStep = 4 * shadows.MaxFaces
	maps := l.own.texture("lamp maps", lampMapFormat, shadows.LampMapSize, shadows.LampMapSize, workgroupsFor(len(projections), layersStep)*layersStep)
	faces := l.upload(raw.Bytes(projections), gpu.BufferUniform|gpu.BufferStorage)
	for i := range projections {
		l.casterPass(maps.layerViews[i], [2]int{shadows.LampMapSize, shadows.LampMapSize}, l.forThisFrame(l.projectionGroup(faces, i)), casterKey{format: lampMapFormat, fromLamp: true}, &l.draws[i])
	}
	l.inputs = append(l.inputs, input{5, readBuffer, l.upload(raw.Bytes(uniforms), gpu.BufferStorage)}, input{6, readBuffer, faces}, input{7, depthArray, maps.view})
}

func newLampUniforms(lamp *Lamp, view *globe.View) lampUniforms {
	face, light := &lamp.Faces[0], &lamp.Light
	u := lampUniforms{
		eyeM: globe.Float32(face.Eye.Sub(view.Eye)), rangeM: float32(lamp.RangeM), texelSlope: float32(face.PixelSlope),
		axes: paddedAxes(face.Camera.Frame(), 1), coneCos: mgl32.Vec2{-2, -1},
	}
	for band, value := range light.Colour {
		u.candelas[band] = float32(light.IntensityCd * math.Pow(float64(value)/255, 2.2))
	}
	if light.Type == state.Spot {
		const fullShare = 0.75
		half := mgl64.DegToRad(light.Angle / 2)
		u.axes[2], u.coneCos = globe.Float32(face.Forward).Vec4(0), mgl32.Vec2{float32(math.Cos(half)), float32(math.Cos(fullShare * half))}
	}
	return u
}
