package render

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/gpu"
	"gnomon/internal/raw"
	"gnomon/shadows"
)

// frameUniforms is Frame in wgsl/frame.wgsl, which explains the fields.
type frameUniforms struct {
	clipFromEye  mgl32.Mat4
	forward      mgl32.Vec3
	detailSlope  float32
	right        mgl32.Vec3
	exposure     float32
	up           mgl32.Vec3
	mapSize      float32
	toSun        mgl32.Vec3
	cascadeCount uint32
	lightX       mgl32.Vec3
	horizonCos   float32
	lightY       mgl32.Vec3
	airEdgeCos   float32
	eyeOnSphere  mgl32.Vec3
	eyeHeightM   float32
	zenith       mgl32.Vec3
	_            float32
	sunward      mgl32.Vec3
	_            float32
	cascadeEndsM [shadows.MostCascades]float32
	cascades     [shadows.MostCascades]cascadeUniforms
}

type cascadeUniforms struct {
	scale          mgl32.Vec3
	_              float32
	offset         mgl32.Vec3
	endM           float32
	texelM, texels mgl32.Vec2
}

// bindingAlignment is WebGPU's default for the offset of a uniform binding.
const bindingAlignment = 256

// uniforms is one buffer, written once a frame.
type uniforms struct {
	data struct {
		casters [shadows.MostCascades]struct {
			clipFromEye mgl32.Mat4
			_           [bindingAlignment - 64]byte
		}
		frame frameUniforms
	}
	buffer, frameGroup gpu.Handle
	cascadeGroups      [shadows.MostCascades]gpu.Handle
}

func newUniforms(device gpu.Device, p *pipelines) (u uniforms) {
	u.buffer = device.CreateBuffer(gpu.Dict{"size": int(unsafe.Sizeof(u.data)), "usage": gpu.BufferUniform | gpu.BufferCopyDst})
	u.frameGroup = bindGroup(device, p.frameLayout,
		gpu.Dict{"buffer": u.buffer, "offset": int(unsafe.Offsetof(u.data.frame))},
		device.CreateSampler(gpu.Dict{}),
		device.CreateSampler(gpu.Dict{"magFilter": "linear", "minFilter": "linear"}))
	for i := range u.cascadeGroups {
		u.cascadeGroups[i] = bindGroup(device, p.cascadeLayout, gpu.Dict{"buffer": u.buffer, "offset": i * bindingAlignment, "size": 64})
	}
	return u
}

func (u *uniforms) write(device gpu.Device, frame *Frame) {
	view, f := frame.View, &u.data.frame
	f.clipFromEye = narrow(view.ClipFromEye())
	f.forward, f.right, f.up = globe.Float32(view.Forward), globe.Float32(view.Right.Mul(view.TanX)), globe.Float32(view.Up.Mul(view.TanY))
	f.detailSlope = float32(view.DetailSlope)
	f.setAir(view, frame.Plan.Light.Z)
	f.setShadows(frame)
	for i := range frame.Plan.Cascades {
		u.data.casters[i].clipFromEye = narrow(frame.Plan.Cascades[i].ClipFromEye())
	}
	device.WriteBuffer(u.buffer, 0, raw.Of(&u.data))
}

func narrow(wide mgl64.Mat4) (matrix mgl32.Mat4) {
	for i, value := range wide {
		matrix[i] = float32(value)
	}
	return matrix
}

func (f *frameUniforms) setAir(view *globe.View, toSun mgl64.Vec3) {
	const airTopM = 80000 // as in wgsl/sky.wgsl
	onSphere := mgl64.Vec3{view.Eye[0], view.Eye[1], view.Eye[2] * globe.EquatorRadiusM / globe.PolarRadiusM}
	zenith, heightM := onSphere.Normalize(), onSphere.Len()-globe.EquatorRadiusM
	f.eyeOnSphere, f.zenith, f.eyeHeightM = globe.Float32(onSphere), globe.Float32(zenith), float32(heightM)

	sunward := toSun.Sub(zenith.Mul(toSun.Dot(zenith)))
	if sunward.Len() < 1e-6 {
		sunward = view.Right
	}
	f.sunward = globe.Float32(sunward.Normalize())

	grazingCos := func(shellM float64) float32 {
		sin := (globe.EquatorRadiusM + shellM) / (globe.EquatorRadiusM + max(heightM, 10))
		return float32(-math.Sqrt(1 - sin*sin))
	}
	f.horizonCos, f.airEdgeCos = grazingCos(0), 1
	if heightM > airTopM {
		f.airEdgeCos = grazingCos(airTopM)
	}
	f.exposure = float32(exposure(toSun.Dot(zenith), heightM))
}

// exposure opens up as the light fails, as an eye does, but not from space,
// where day and night are in view together.
func exposure(sunZenithCos, heightM float64) float64 {
	const day, duskGain = 1.45, 1.9
	dusk := mgl64.Clamp((0.55-sunZenithCos)/0.62, 0, 1)
	return day * (1 + duskGain*dusk*dusk/(1+max(heightM, 0)/200e3))
}

func (f *frameUniforms) setShadows(frame *Frame) {
	light, cascades := &frame.Plan.Light, frame.Plan.Cascades
	f.lightX, f.lightY, f.toSun = globe.Float32(light.X), globe.Float32(light.Y), globe.Float32(light.Z)
	f.mapSize, f.cascadeCount = float32(frame.Settings.MapSize), uint32(len(cascades))
	eye := light.Point(frame.View.Eye)
	for i := range f.cascades {
		// The last cascade has no end, and so no seam.
		f.cascadeEndsM[i] = 1e30
		if i+1 < len(cascades) {
			f.cascadeEndsM[i] = float32(cascades[i].Depths.High)
		}
		f.cascades[i].endM = f.cascadeEndsM[i]
	}
	for i := range cascades {
		c, to := &cascades[i], &f.cascades[i]
		scale := mgl64.Vec3{1 / c.TexelM[0], -1 / c.TexelM[1], 1 / c.Box.Z.Length()}
		to.scale = globe.Float32(scale)
		to.offset = globe.Float32(mgl64.Vec3{(eye[0] - c.Box.X.Low) * scale[0], (eye[1] - c.Box.Y.High) * scale[1], (eye[2] - c.Box.Z.Low) * scale[2]})
		if !frame.casts(i) {
			to.scale[2], to.offset[2] = 0, 1 // in front of whatever the map last held
		}
		to.texelM = mgl32.Vec2{float32(c.TexelM[0]), float32(c.TexelM[1])}
		to.texels = mgl32.Vec2{float32(c.Texels[0]), float32(c.Texels[1])}
	}
}
