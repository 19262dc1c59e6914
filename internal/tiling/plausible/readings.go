package plausible

import "gnomon/internal/tiling/vertical"

// interpretation is one way to read a source's numbers. It returns a sample's metres above sea level.
type interpretation func(Sample) float64

func inFeet(s Sample) float64      { return s.HeightM * vertical.FootM }
func ellipsoidal(s Sample) float64 { return s.HeightM - s.UndulationM }

// Terrain-RGB subtracts 10,000 m, and has steps of 0.1 m. These undo that, for other encodings read as it.
func asGSI(s Sample) float64      { return (s.HeightM + 10_000) / 10 }
func asZeroBase(s Sample) float64 { return s.HeightM + 10_000 }

// The advice that ends a message.
const (
	askUnit      = "add #unit=ft or #unit=us-ft to its name if they are feet, or #unit=m if they are right"
	orSeaLevel   = ", or #heights=sea-level if they are right"
	askEllipsoid = "add #heights=ellipsoid to its name if they count from the ellipsoid" + orSeaLevel
	askGround    = "add #heights=ground to its name if they count from the ground" + orSeaLevel
	askEncoding  = "say how its colours are read with #encoding=gsi, #encoding=rgb:STEP:BASE or #encoding=terrain-rgb"
	askCRSUnit   = "its CRS is in feet, and it does not say what its heights are in: " +
		"add #unit=us-ft, #unit=ft or #unit=m to its name"
)
