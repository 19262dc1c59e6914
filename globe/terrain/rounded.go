package terrain

// Rounded returns the grid as DecodeHeightGrid would from Encode. It shares all but the heights.
func (g *HeightGrid) Rounded() *HeightGrid {
	rounded := *g
	rounded.blocks = nil
	rounded.HeightsM = make([]float32, gridSamples)
	for i, heightM := range g.HeightsM {
		rounded.HeightsM[i] = float32(stepsOf(heightM)) / stepsPerMetre
	}
	if g.occluder != nil {
		rounded.occluder = g.occluder.Rounded()
	}
	return &rounded
}
