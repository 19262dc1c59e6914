package pass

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

const (
	airTopM = 80000
	// With a nearer plane, the 24 bits of depth that shadow volumes have would be coarser than pixels within 10 km.
	minNearM = 0.5
)

// Fitted is the part of a view's uniforms that a compute pass may write again.
type Fitted struct {
	projections  [shadows.MaxCascades]Projection
	cascadeEndsM [shadows.MaxCascades]float32
	Cascades     [shadows.MaxCascades]cascadeUniforms
}

type cascadeUniforms struct {
	scale          mgl32.Vec3
	receivers      float32
	offset         mgl32.Vec3
	EndM           float32
	TexelM, texels mgl32.Vec2
}

type horizonUniforms struct {
	scaleAndOffset mgl32.Vec4
	sizeAndFirst   [3]int32
	_              int32
}

// uniforms is written once a frame. The struct Frame in wgsl/common/frame.wgsl explains the fields.
type uniforms struct {
	Fitted
	horizons         [shadows.MaxCascades]horizonUniforms
	clipFromEye      Matrix
	forward          mgl32.Vec3
	detailSlope      float32
	right            mgl32.Vec3
	exposure         float32
	up               mgl32.Vec3
	mapSize          float32
	toSun            mgl32.Vec3
	cascadeCount     uint32
	lightX           mgl32.Vec3
	horizonCos       float32
	lightY           mgl32.Vec3
	airEdgeCos       float32
	eyeOnSphere      mgl32.Vec3
	eyeHeightM       float32
	zenith           mgl32.Vec3
	nearestM         float32
	sunward          mgl32.Vec3
	eyeOverHorizonsM float32
	lightSunward     mgl32.Vec3
	_                float32
	warp             [3]mgl32.Vec4
	logScale         float32
	logOffset        float32
	_                [2]float32
}

// Matrix is a mat4x4f. The String method of mgl32's own would add its table writer to the viewer's download.
type Matrix [16]float32

// Mat4 narrows a matrix.
func Mat4(wide mgl64.Mat4) (matrix Matrix) {
	for i, value := range wide {
		matrix[i] = float32(value)
	}
	return matrix
}

// Mat3 lays scaled axes out as a mat3x3f.
func Mat3(axes globe.Frame, scale float64) (matrix [3]mgl32.Vec4) {
	for i, axis := range [...]mgl64.Vec3{axes.East, axes.North, axes.Up} {
		matrix[i] = globe.Float32(axis.Mul(scale)).Vec4(0)
	}
	return matrix
}

// Vec2 narrows two numbers to a vec2f.
func Vec2(x, y float64) mgl32.Vec2 { return mgl32.Vec2{float32(x), float32(y)} }

func (v *View) writeUniforms() {
	u := &v.uniforms
	if v.Uniforms == 0 {
		const size, start = unsafe.Sizeof(*u), unsafe.Offsetof(u.cascadeEndsM)
		v.Uniforms = v.CreateBuffer(gpu.BufferDescriptor{Bytes: int(size), Usage: gpu.Uniform})
		frame := gpu.BufferRange{Buffer: v.Uniforms, Offset: start, Bytes: size - start}
		v.frameGroup = v.CreateBindGroup(frameLayout, frame, v.nearestSampler, v.linearSampler)
		for i := range v.projectionGroups {
			v.projectionGroups[i] = v.ProjectionGroup(v.Uniforms, i)
		}
	}
	camera := v.Camera
	u.clipFromEye = Mat4(camera.ClipFromEye())
	u.forward = globe.Float32(camera.Forward)
	u.right = globe.Float32(camera.Right.Mul(camera.TanX))
	u.up = globe.Float32(camera.Up.Mul(camera.TanY))
	u.detailSlope = float32(camera.DetailSlope)
	u.setAir(camera, v.Setup.Light.Z)
	u.setLight(v.Setup)
	v.setCascades()
	v.setHorizons()
	v.WriteBuffer(v.Uniforms, 0, raw.Of(u))
}

func (u *uniforms) setAir(camera *globe.View, toSun mgl64.Vec3) {
	onSphere := camera.Eye
	onSphere[2] *= globe.EquatorRadiusM / globe.PolarRadiusM
	zenith := onSphere.Normalize()
	heightM := onSphere.Len() - globe.EquatorRadiusM
	u.eyeOnSphere = globe.Float32(onSphere)
	u.zenith = globe.Float32(zenith)
	u.eyeHeightM = float32(heightM)

	sunward := toSun.Sub(zenith.Mul(toSun.Dot(zenith)))
	if sunward.Len() < 1e-6 {
		sunward = camera.Right
	}
	u.sunward = globe.Float32(sunward.Normalize())

	grazingCos := func(shellM float64) float32 {
		sin := (globe.EquatorRadiusM + shellM) / (globe.EquatorRadiusM + max(heightM, 10))
		return float32(-math.Sqrt(1 - sin*sin))
	}
	u.horizonCos = grazingCos(0)
	u.airEdgeCos = 1
	if heightM > airTopM {
		u.airEdgeCos = grazingCos(airTopM)
	}

	// The exposure rises at dusk, as an eye adapts. From space it does not, since day and night are in view together.
	const day, duskGain = 1.45, 1.9
	dusk := mgl64.Clamp((0.55-toSun.Dot(zenith))/0.62, 0, 1)
	u.exposure = float32(day * (1 + duskGain*dusk*dusk/(1+max(heightM, 0)/200e3)))
}

func (u *uniforms) setLight(setup *shadows.CascadeSetup) {
	light, warp := &setup.Light, &setup.Warp
	u.lightX, u.lightY, u.toSun = globe.Float32(light.X), globe.Float32(light.Y), globe.Float32(light.Z)
	u.lightSunward = globe.Float32(light.Sunward)
	u.mapSize = float32(setup.Settings.MapSize)
	u.cascadeCount = uint32(setup.Maps())
	u.nearestM = minNearM
	if len(setup.Cascades) > 0 {
		u.nearestM = float32(max(0.9*setup.Depths.Low, minNearM))
	}
	for i, row := range warp.Rows {
		u.warp[i] = globe.Float32(row).Vec4(0)
	}
	u.logScale, u.logOffset = float32(warp.LogScale), float32(warp.LogOffset)
}

func (v *View) setCascades() {
	setup, u := v.Setup, &v.uniforms
	maps := setup.Maps()
	// Receivers are measured from the camera's eye, and casters from that of the view that the maps were fitted to.
	eye := setup.Light.Point(v.Camera.Eye)
	for i := range u.Cascades {
		// The last cascade has no end, and so no blend band.
		u.cascadeEndsM[i] = 1e30
		if i+1 < max(maps, setup.Lists()) {
			u.cascadeEndsM[i] = float32(setup.Cascades[i].Depths.High)
		}
		// Unless something casts into the map, every receiver is put in front of whatever it last held.
		to := &u.Cascades[i]
		*to = cascadeUniforms{
			scale: mgl32.Vec3{1, -1, 0}, receivers: 0.5, offset: mgl32.Vec3{2: 1}, EndM: u.cascadeEndsM[i], TexelM: Vec2(1, 1), texels: Vec2(2, 2),
		}
		if i >= maps {
			continue
		}
		c := &setup.Cascades[i]
		texels := setup.Texels(i)
		to.scale = Vec2(1/c.TexelM[0], -1/c.TexelM[1]).Vec3(0)
		to.offset = Vec2((eye[0]-c.Box.X.Low)/c.TexelM[0], (c.Box.Y.High-eye[1])/c.TexelM[1]).Vec3(1)
		to.TexelM = Vec2(c.TexelM.Elem())
		to.texels = mgl32.Vec2{float32(texels[0]), float32(texels[1])}
		if v.Casts(i) {
			depth := setup.DepthOf(i)
			to.scale[2], to.offset[2] = float32(depth.Scale), float32(depth.Offset+depth.Scale*(eye[2]-setup.Eye[2]))
			to.receivers = float32(depth.Receivers)
			u.projections[i].ClipFromEye = Mat4(setup.ClipFromEye(i))
			u.projections[i].DepthParameters = globe.Float32(setup.Light.Z.Mul(depth.Scale)).Vec4(float32(depth.Offset))
		}
	}
}

func (v *View) setHorizons() {
	light, u := &v.Setup.Light, &v.uniforms
	eye := v.Camera.Eye.Sub(light.Origin)
	u.eyeOverHorizonsM = float32(eye.Dot(light.Y) - v.Setup.Eye[1])
	for i := range u.horizons {
		h := &v.Horizons.cascades[i]
		u.horizons[i] = horizonUniforms{scaleAndOffset: mgl32.Vec4{1}}
		if h.Texels[0] == 0 {
			continue
		}
		// A column's horizon is that of its middle.
		column := (eye.Dot(light.X)-h.X.Low)/h.TexelM[0] - 0.5
		row := (h.Sunward.High - eye.Dot(light.Sunward)) / h.TexelM[1]
		u.horizons[i] = horizonUniforms{
			scaleAndOffset: Vec2(1/h.TexelM[0], -1/h.TexelM[1]).Vec4(float32(column), float32(row)),
			sizeAndFirst:   [3]int32{int32(h.Texels[0]), int32(h.Texels[1]), int32(h.firstTexel)},
		}
	}
}
