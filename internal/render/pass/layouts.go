package pass

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe/terrain"
	"gnomon/internal/render/gpu"
	"gnomon/scene"
)

// The layouts of bind groups.
var (
	HeightsLayout = gpu.Layout{gpu.UnfilterableTexture}
	ColourLayout  = gpu.Layout{gpu.FloatTexture}

	frameLayout      = gpu.Layout{gpu.UniformBuffer, gpu.NonFilteringSampler, gpu.FilteringSampler}
	projectionLayout = gpu.Layout{gpu.UniformBuffer}
	materialLayout   = gpu.Layout{gpu.FloatTexture, gpu.FilteringSampler}
	receiverLayout   = gpu.Layout{
		gpu.UintTexture, gpu.DepthTextureArray, gpu.ComparisonSampler, gpu.FloatTexture,
	}
)

// AfterFrame returns the layouts of a pipeline whose first group is the frame's uniforms.
func AfterFrame(layouts ...gpu.Layout) []gpu.Layout {
	return append([]gpu.Layout{frameLayout}, layouts...)
}

// Instance is the per-instance data of a draw of terrain or prisms. Only terrain has more than OriginM.
type Instance struct {
	OriginM mgl32.Vec3 // in eye space
	// InGrid and InImagery are a patch's corner and side in each texture, and a texel's side on the equator.
	InGrid, InImagery mgl32.Vec4
	// Rugged is 1 for a patch of which some may be back-facing.
	Rugged uint32
	// InOverlay has a side of 0 where there is no overlay.
	InOverlay mgl32.Vec3
}

// modelInstance is the per-instance data of a draw of a model.
type modelInstance struct {
	originM, east, north, up mgl32.Vec3
	layer                    uint32
}

// levelInstance is the per-instance data of a draw into a horizon map. wgsl/shadow/horizon_ground.wgsl explains it.
type levelInstance struct {
	across, along, depth mgl32.Vec4
	inGrid               mgl32.Vec3
	depthPerM            float32
}

// lineVertex has the cascade whose colour it takes, or -1.
type lineVertex struct {
	eyeM    mgl32.Vec3
	cascade float32
}

// vertexBytes is the stride of terrain and prisms alike, so that one shadow pipeline draws both.
const vertexBytes = 20

// The layouts of vertex buffers.
var (
	casterBuffers = []gpu.VertexLayout{layoutOf[[vertexBytes]byte](gpu.Float32x3), layoutOf[Instance](gpu.Float32x3)}
	prismBuffers  = []gpu.VertexLayout{
		layoutOf[scene.PrismVertex](gpu.Float32x3, gpu.Snorm16x2, gpu.Sint16x2), layoutOf[Instance](gpu.Float32x3),
	}
	terrainBuffers = []gpu.VertexLayout{
		layoutOf[terrain.Vertex](gpu.Float32x3, gpu.Uint16x2, gpu.Float32),
		layoutOf[Instance](gpu.Float32x3, gpu.Float32x4, gpu.Float32x4, gpu.Uint32, gpu.Float32x3),
	}
	levelBuffers = []gpu.VertexLayout{
		terrainBuffers[0],
		layoutOf[levelInstance](gpu.Float32x4, gpu.Float32x4, gpu.Float32x4, gpu.Float32x3, gpu.Float32),
	}
	modelBuffers = []gpu.VertexLayout{
		layoutOf[scene.MeshVertex](gpu.Float32x3, gpu.Float32x2, gpu.Snorm8x4, gpu.Unorm8x4),
		layoutOf[modelInstance](gpu.Float32x3, gpu.Float32x3, gpu.Float32x3, gpu.Float32x3, gpu.Uint32),
	}
	lineBuffers = []gpu.VertexLayout{layoutOf[lineVertex](gpu.Float32x3, gpu.Float32)}
)

func layoutOf[Element any](attributes ...gpu.VertexFormat) gpu.VertexLayout {
	var element Element
	return gpu.VertexLayout{Stride: unsafe.Sizeof(element), Attributes: attributes}
}
