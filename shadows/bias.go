package shadows

// Bias holds the strengths of the constant, slope-scaled, normal-offset and receiver-plane biases. 0 is off, and 1 is
// what the map and the filter need. Less gives shadow acne on front faces, and much more leaks light under walls.
type Bias struct {
	Constant, Slope, Normal, Plane float64
}

// Offsets are the biases in texels.
type Offsets struct {
	Constant, Slope, Normal float64
	// MeshPx lifts a receiver over the error of its own casting mesh, in pixels.
	MeshPx float64
}

// radiusTexels is the radius of each filter's kernel. VSM's variance covers the rest of its own.
var radiusTexels = map[Filter]float64{Hard: 0.75, Linear: 0.75, PCF4: 1.5, PCF16: 2.4, VSM: 0.75, PCSS: 2.2}

// Offsets returns the biases for a receiver that is in the map itself, or is not.
func (s *Settings) Offsets(inMap bool) Offsets {
	b := s.Bias
	if !inMap {
		// It cannot shade itself. The normal offset covers how far it may be from its texel's centre.
		normal := 0.5
		if s.SweepsGround() {
			normal = 0.25 // only hollows of the ground need more, and more moves shadows on walls that the sun grazes
		}
		return Offsets{Constant: 0.02 * b.Constant, Slope: 0.02 * b.Slope, Normal: normal * b.Normal}
	}
	// The slope bias or the normal offset could clear the kernel alone, but would displace shadows twice as far.
	half := radiusTexels[s.Filter] / 2
	return Offsets{Constant: 0.3 * b.Constant, Slope: half * b.Slope, Normal: half * b.Normal, MeshPx: 0.4 * b.Constant}
}

// ModelSlopeBias returns the slope-scaled bias of a mesh that casts with both sides, in texels. It is applied to the
// caster, since a lit wall in the map would otherwise shade the ground at its foot, whose own bias is small.
// Where the maps hold front faces, every receiver has a large bias already.
func (s *Settings) ModelSlopeBias() float64 {
	if s.DrawsFronts() {
		return 0
	}
	return radiusTexels[s.Filter] * s.Bias.Slope
}
