package gpu

import "gnomon/wgsl"

// BufferUsage is a set of GPUBufferUsage flags. Every buffer may also be copied from and to.
type BufferUsage uint32

// The usages of a buffer.
const (
	Index BufferUsage = 0x10 << iota
	Vertex
	Uniform
	Storage
)

// BufferDescriptor describes a buffer.
type BufferDescriptor struct {
	Label string
	Bytes int
	Usage BufferUsage
}

// BufferRange is the part of a buffer that a bind group binds.
type BufferRange struct {
	Buffer
	Offset, Bytes uintptr
}

// Format is a GPUTextureFormat.
type Format string

// The formats in use.
const (
	RGBA8Unorm      Format = "rgba8unorm"
	RGBA8SRGB       Format = "rgba8unorm-srgb"
	R32Float        Format = "r32float"
	RG32Float       Format = "rg32float"
	RGBA32Uint      Format = "rgba32uint"
	Depth16         Format = "depth16unorm"
	Depth24         Format = "depth24plus"
	Depth32         Format = "depth32float"
	Depth24Stencil8 Format = "depth24plus-stencil8"
)

// TextureUsage is a set of GPUTextureUsage flags. Every texture may also be bound.
type TextureUsage uint32

// The usages of a texture. A copy from an Image needs both.
const (
	CopyDst          TextureUsage = 0x02
	RenderAttachment TextureUsage = 0x10
)

// TextureDescriptor describes a 2D texture.
type TextureDescriptor struct {
	Label         string
	Format        Format
	Width, Height int
	// Layers is 0 for a texture that is not an array. MipLevels of 0 means 1.
	Layers, MipLevels int
	Usage             TextureUsage
}

// AddressMode is what a sampler reads beyond a texture's edge.
type AddressMode int

// The address modes.
const (
	ClampToEdge AddressMode = iota
	Repeat
	MirrorRepeat
)

// SamplerDescriptor describes a sampler.
type SamplerDescriptor struct {
	U, V AddressMode
	// Linear filters within a mip level, and LinearMipmaps between two.
	Linear, LinearMipmaps bool
	// Compares makes a comparison sampler, which gives 1 where the reference is at least the texel.
	Compares bool
}

// Layout is a bind group layout: the type of each binding number, or nothing for a gap.
type Layout [12]BindingType

// BindingType is a GPUBufferBindingType, a GPUTextureSampleType or a GPUSamplerBindingType.
type BindingType string

// The binding types.
const (
	UniformBuffer       BindingType = "uniform"
	ReadOnlyBuffer      BindingType = "read-only-storage"
	WritableBuffer      BindingType = "storage"
	FloatTexture        BindingType = "float"
	UnfilterableTexture BindingType = "unfilterable-float"
	UintTexture         BindingType = "uint"
	DepthTexture        BindingType = "depth"
	DepthTextureArray   BindingType = "depth array"
	NonFilteringSampler BindingType = "non-filtering"
	FilteringSampler    BindingType = "filtering"
	ComparisonSampler   BindingType = "comparison"
)

// VertexFormat is a GPUVertexFormat, and its size.
type VertexFormat struct {
	Name  string
	Bytes uintptr
}

// The vertex formats in use.
var (
	Float32   = VertexFormat{"float32", 4}
	Float32x2 = VertexFormat{"float32x2", 8}
	Float32x3 = VertexFormat{"float32x3", 12}
	Float32x4 = VertexFormat{"float32x4", 16}
	Uint32    = VertexFormat{"uint32", 4}
	Uint16x2  = VertexFormat{"uint16x2", 4}
	Sint16x2  = VertexFormat{"sint16x2", 4}
	Snorm16x2 = VertexFormat{"snorm16x2", 4}
	Snorm8x4  = VertexFormat{"snorm8x4", 4}
	Unorm8x4  = VertexFormat{"unorm8x4", 4}
)

// VertexLayout describes a vertex buffer whose attributes are packed from the start of each element.
type VertexLayout struct {
	Stride     uintptr
	Attributes []VertexFormat
}

// CullMode says which faces are not drawn.
type CullMode int

// The cull modes.
const (
	CullNone CullMode = iota
	CullFront
	CullBack
)

// PipelineDescriptor describes a pipeline. The entry points of a render pipeline are named vertex and fragment.
type PipelineDescriptor struct {
	Shader  wgsl.Shader
	Layouts []Layout
	// Compute is the entry point of a compute pipeline, which uses none of the fields below.
	Compute string

	// Buffers has a layout for each vertex, and may have one for each instance. Shader locations count through both.
	Buffers []VertexLayout
	// Colour and Depth are the attachments' formats, or empty. Depth is reversed: the greater value is the nearer.
	Colour, Depth Format
	// FragmentDepth says that there is a fragment shader although there is no colour attachment.
	FragmentDepth bool
	// CountsDepthFails leaves depth as it is. Where the depth test fails, back faces increment the stencil and front
	// faces decrement it.
	CountsDepthFails bool
	Cull             CullMode
	// SlopeBias moves the rasteriser's depth away by its change over this many texels.
	SlopeBias float64
	// Lines draws a list of lines instead of triangles.
	Lines bool
}
