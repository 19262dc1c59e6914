package render

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/shadows"
)

// fit is what sdsm writes for itself: the projections of the shadow passes, and the
// start of Frame in wgsl/frame.wgsl.
type fit struct {
	projections  [shadows.MaxCascades]projection
	cascadeEndsM [shadows.MaxCascades]float32
	cascades     [shadows.MaxCascades]cascadeUniforms
}

// frameUniforms is the rest of Frame, which explains the fields.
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
	nearestM     float32
	sunward      mgl32.Vec3
	_            float32
	warp         [3]mgl32.Vec4
	logScale     float32
	logOffset    float32
	_            [2]float32
}

type cascadeUniforms struct {
	scale          mgl32.Vec3
	receivers      float32
	offset         mgl32.Vec3
	endM           float32
	texelM, texels mgl32.Vec2
}

// uniforms is one buffer for each side, written once a frame.
type uniforms struct {
	data struct {
		fit
		frameUniforms
	}
	buffer, frameGroup gpu.Handle
	projectionGroups   [shadows.MaxCascades]gpu.Handle
}

func (r *Renderer) newUniforms() *uniforms {
	u := &uniforms{}
	u.buffer = r.device.CreateBuffer(gpu.Dict{"size": int(unsafe.Sizeof(u.data)), "usage": gpu.BufferUniform | gpu.BufferCopyDst})
	u.frameGroup = bindGroup(r.device, r.pipelines.frameLayout,
		gpu.Dict{"buffer": u.buffer, "offset": int(unsafe.Offsetof(u.data.cascadeEndsM))},
		r.device.CreateSampler(gpu.Dict{}),
		r.device.CreateSampler(gpu.Dict{"magFilter": "linear", "minFilter": "linear"}))
	for i := range u.projectionGroups {
		u.projectionGroups[i] = r.projectionGroup(u.buffer, i)
	}
	return u
}

func (s *side) writeUniforms() {
	view, f := s.frame.View, &s.uniforms.data.frameUniforms
	f.clipFromEye = narrow(view.ClipFromEye())
	f.forward, f.right, f.up = globe.Float32(view.Forward), globe.Float32(view.Right.Mul(view.TanX)), globe.Float32(view.Up.Mul(view.TanY))
	f.detailSlope = float32(view.DetailSlope)
	f.setAir(view, s.plan.Light.Z)
	f.setLight(s.plan)
	s.setCascades(&s.uniforms.data.fit)
	s.device.WriteBuffer(s.uniforms.buffer, 0, raw.Of(&s.uniforms.data))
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

func (f *frameUniforms) setLight(plan *shadows.CascadeSetup) {
	// Any nearer, and 24 bits of depth would be coarser than pixels within 10 km.
	const minNearM = 0.5
	light, warp := &plan.Light, &plan.Warp
	f.lightX, f.lightY, f.toSun = globe.Float32(light.X), globe.Float32(light.Y), globe.Float32(light.Z)
	f.mapSize, f.cascadeCount, f.nearestM = float32(plan.Settings.MapSize), uint32(plan.Maps()), minNearM
	if len(plan.Cascades) > 0 {
		f.nearestM = float32(max(0.9*plan.Depths.Low, minNearM))
	}
	for i, row := range warp.Rows {
		f.warp[i] = globe.Float32(row).Vec4(0)
	}
	f.logScale, f.logOffset = float32(warp.LogScale), float32(warp.LogOffset)
}

func (s *side) setCascades(f *fit) {
	plan, eye := s.plan, s.plan.Eye()
	for i := range f.cascades {
		// The last cascade has no end, and so no seam.
		f.cascadeEndsM[i] = 1e30
		if i+1 < max(plan.Maps(), plan.Lists()) {
			f.cascadeEndsM[i] = float32(plan.Cascades[i].Depths.High)
		}
		// Until it is known to cast, a receiver is in front of whatever the map last held.
		f.cascades[i] = cascadeUniforms{receivers: 0.5, offset: mgl32.Vec3{2: 1}, endM: f.cascadeEndsM[i], texelM: mgl32.Vec2{1, 1}, texels: mgl32.Vec2{2, 2}}
	}
	for i := range plan.Maps() {
		c, to, texels := &plan.Cascades[i], &f.cascades[i], plan.Texels(i)
		to.scale[0], to.scale[1] = float32(1/c.TexelM[0]), float32(-1/c.TexelM[1])
		to.offset[0], to.offset[1] = float32((eye[0]-c.Box.X.Low)/c.TexelM[0]), float32((c.Box.Y.High-eye[1])/c.TexelM[1])
		to.texelM, to.texels = mgl32.Vec2{float32(c.TexelM[0]), float32(c.TexelM[1])}, mgl32.Vec2{float32(texels[0]), float32(texels[1])}
		if s.casts(i) {
			depth := plan.DepthOf(plan.ListOf(i))
			to.scale[2], to.offset[2], to.receivers = float32(depth.Scale), float32(depth.Offset), float32(depth.Receivers)
			f.projections[i].clipFromEye = narrow(plan.ClipFromEye(i))
			f.projections[i].measure = globe.Float32(plan.Light.Z.Mul(depth.Scale)).Vec4(float32(depth.Offset))
		}
	}
}
