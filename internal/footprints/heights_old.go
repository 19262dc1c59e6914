package footprints

// Heights is what a feature's properties say, in metres above its base.
type Heights struct {
	TopM, BottomM   float64
	Guessed, Hidden bool
}

// HeightsOf describes a feature under the default options.
func HeightsOf(properties map[string]any) (Heights, error) {
	d, err := new(Options).Describe(properties)
	return Heights{d.HeightM, d.MinHeightM, d.Guessed, d.Hidden || properties["has_parts"] == true}, err
}
