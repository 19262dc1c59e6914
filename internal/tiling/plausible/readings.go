package plausible

import "gnomon/internal/tiling/vertical"

// reading is one way to take a source's numbers: it returns a sample's metres above the sea.
type reading func(Sample) float64

func inFeet(s Sample) float64      { return s.HeightM * vertical.FootM }
func ellipsoidal(s Sample) float64 { return s.HeightM - s.UndulationM }

// Terrain-RGB takes 10,000 m off, in steps of 0.1 m. These undo that.
func asGSI(s Sample) float64      { return (s.HeightM + 10_000) / 10 }
func asZeroBase(s Sample) float64 { return s.HeightM + 10_000 }

// What a message ends with.
const (
	askUnit      = "add #unit=ft or #unit=us-ft to its name if they are feet, or #unit=m if they are right"
	askEllipsoid = "add #heights=ellipsoid to its name if they count from the ellipsoid, or #heights=sea-level if they are right"
	askGround    = "add #heights=ground to its name if they count from the ground, or #heights=sea-level if they are right"
	askEncoding  = "say how its colours are read with #encoding=gsi, #encoding=rgb:STEP:BASE or #encoding=terrain-rgb"
	askPlanUnit  = "its CRS is in feet, and it does not say what its heights are in: add #unit=us-ft, #unit=ft or #unit=m to its name"
)
