package shadows

const (
	// CSM is cascaded shadow maps, which stay sharp from eye level to orbit at the cost of up to eight maps.
	CSM Technique = "csm"
	// Single is one map over all the receivers. It is the cheapest, and does well only from above.
	Single Technique = "single"
)

var (
	csm = Descriptor{
		Name: CSM, Layout: Cascaded, Sweeps: true, Passes: []Pass{DrawMaps}, Shader: "maps", WarpShader: "none",
	}
	single = Descriptor{Name: Single, Layout: OneMap, Passes: []Pass{DrawMaps}, Shader: "maps", WarpShader: "none"}
)
