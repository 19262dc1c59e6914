package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/scene/bvh"
)

// caster is the start of Placement in wgsl/solids.wgsl, and of Patch in wgsl/trace_ground.wgsl.
type caster struct {
	outlineM     mgl32.Vec4
	originM      mgl32.Vec3
	highZ        float32
	eyeFromLocal [3]mgl32.Vec4
}

// nothing ends a list that may not be empty: no ray starts behind it.
var nothing = caster{highZ: -math.MaxFloat32}

func (s *side) casterAt(pose *globe.Pose, box *globe.Box) caster {
	bounds, eye := s.plan.Light.Bounds(box), s.plan.Eye()
	return caster{
		outlineM:     mgl32.Vec4{float32(bounds.X.Low - eye[0]), float32(bounds.Y.Low - eye[1]), float32(bounds.X.High - eye[0]), float32(bounds.Y.High - eye[1])},
		originM:      globe.Float32(pose.Origin.Sub(s.frame.View.Eye)),
		highZ:        float32(bounds.Z.High - eye[2]),
		eyeFromLocal: paddedAxes(pose.Axes, pose.Scale),
	}
}

// paddedAxes lays a frame out as a mat3x3f.
func paddedAxes(axes globe.Frame, scale float64) [3]mgl32.Vec4 {
	return [3]mgl32.Vec4{globe.Float32(axes.East.Mul(scale)).Vec4(0), globe.Float32(axes.North.Mul(scale)).Vec4(0), globe.Float32(axes.Up.Mul(scale)).Vec4(0)}
}

// placement is Placement in wgsl/solids.wgsl.
type placement struct {
	caster
	nodes, triangles, cutouts, masks uint32
	closed                           uint32
	reachM                           float32
	_                                [2]uint32
}

// solidInputs puts the sun's solids on the GPU. It returns those that fit, in the order of their placements.
func (s *side) solidInputs() (inputs []input, held []bvh.Instance) {
	const vectorBytes = 16
	partsOf := func(of *bvh.Mesh) [][]byte {
		return [][]byte{raw.Bytes(of.Nodes), raw.Bytes(of.Triangles), raw.Bytes(of.Cutouts), raw.Bytes(of.Masks)}
	}
	var pieces []piece
	for _, placed := range s.hierarchies {
		bytes := placed.Bytes() - len(raw.Bytes(placed.Neighbours))
		pieces = append(pieces, piece{placed.Mesh, workgroupsFor(bytes, vectorBytes) * vectorBytes, func() [][]byte { return partsOf(placed.Mesh) }})
	}
	buffer := s.solids.hold(&s.own, "solids", pieces)

	var placements []placement
	for _, placed := range s.hierarchies {
		offset, fits := s.solids.offsets[placed.Mesh]
		if !fits {
			continue
		}
		box := placed.Bounds()
		p := placement{caster: s.casterAt(&placed.Pose, &box), reachM: float32(s.plan.ReachM(&box))}
		for i, start := range [...]*uint32{&p.nodes, &p.triangles, &p.cutouts, &p.masks} {
			*start, offset = uint32(offset/vectorBytes), offset+len(partsOf(placed.Mesh)[i])
		}
		if placed.Closed {
			p.closed = 1
		}
		placements, held = append(placements, p), append(held, placed)
	}
	placements = append(placements, placement{caster: nothing})
	return []input{{0, readBuffer, buffer}, {1, readBuffer, s.upload(raw.Bytes(placements), gpu.BufferStorage)}}, held
}
