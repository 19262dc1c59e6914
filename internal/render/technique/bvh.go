package technique

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
	"gnomon/scene/bvh"
)

const vectorBytes = 16

// caster is the bounds in light space and the transform that BVH instances and traced patches both start with.
type caster struct {
	boundsM      [2]mgl32.Vec2
	originM      mgl32.Vec3
	highZ        float32
	eyeFromLocal [3]mgl32.Vec4
}

// sentinel ends a list, since a buffer may not be empty. No ray starts behind it.
var sentinel = caster{highZ: -math.MaxFloat32}

func casterAt(v *pass.View, pose *globe.Pose, box *globe.Box) caster {
	b, eye := v.Setup.Light.Bounds(box), v.Setup.Eye
	return caster{
		boundsM: [2]mgl32.Vec2{pass.Vec2(b.X.Low-eye[0], b.Y.Low-eye[1]), pass.Vec2(b.X.High-eye[0], b.Y.High-eye[1])},

		originM:      globe.Float32(pose.Origin.Sub(v.Camera.Eye)),
		highZ:        float32(b.Z.High - eye[2]),
		eyeFromLocal: pass.Mat3(pose.Axes, pose.Scale),
	}
}

type bvhInstance struct {
	caster
	nodes, triangles, cutouts, masks uint32
	closed                           uint32
	reachM                           float32
	_                                [2]uint32
}

func arraysOf(mesh *bvh.Mesh) [][]byte {
	return [][]byte{raw.Bytes(mesh.Nodes), raw.Bytes(mesh.Triangles), raw.Bytes(mesh.Cutouts), raw.Bytes(mesh.Masks)}
}

// bindBVHs uploads a view's BVHs and adds them to some inputs. It returns their buffer, and the instances that fit.
func bindBVHs(v *pass.View, in *pass.Inputs) (buffer gpu.Buffer, held []bvh.Instance) {
	var pieces []pass.Piece
	for _, b := range v.BVHs {
		bytes := pass.Batches(b.Bytes(), vectorBytes) * vectorBytes
		parts := func() [][]byte { return arraysOf(b.Mesh) }
		pieces = append(pieces, pass.Piece{Key: b.Mesh, Bytes: bytes, Parts: parts})
	}
	buffer, offsets := v.Pool("BVHs", pieces)

	var instances []bvhInstance
	for _, b := range v.BVHs {
		offset, fits := offsets[b.Mesh]
		if !fits {
			continue
		}
		box := b.Bounds()
		instance := bvhInstance{caster: casterAt(v, &b.Pose, &box), reachM: float32(v.Setup.ReachM(&box))}
		starts := [...]*uint32{&instance.nodes, &instance.triangles, &instance.cutouts, &instance.masks}
		for i, array := range arraysOf(b.Mesh) {
			*starts[i] = uint32(offset / vectorBytes)
			offset += len(array)
		}
		if b.Closed {
			instance.closed = 1
		}
		instances = append(instances, instance)
		held = append(held, b)
	}
	instances = append(instances, bvhInstance{caster: sentinel})
	in.Set(0, gpu.ReadOnlyBuffer, buffer)
	in.Set(1, gpu.ReadOnlyBuffer, v.Upload(raw.Bytes(instances), gpu.Storage))
	return buffer, held
}
