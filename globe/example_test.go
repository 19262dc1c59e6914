package globe_test

import (
	"fmt"

	"gnomon/globe"
)

// A local frame turns world directions into an azimuth and an elevation. The
// Earth's curve puts a summit 100 km away well below its height over the distance.
func ExampleFrame_Angles() {
	eye := globe.Place{Lon: 0, Lat: 0}
	summit := globe.Place{Lon: 0.9, Lat: 0, Height: 2000}
	azimuth, elevation := eye.Frame().Angles(summit.World().Sub(eye.World()))
	fmt.Printf("azimuth %.0f°, elevation %.1f°\n", azimuth, elevation)
	// Output: azimuth 90°, elevation 0.7°
}

func ExampleAddressAt() {
	x, y := globe.MercatorOf(16.37, 48.21)
	fmt.Println(globe.AddressAt(10, x, y))
	// Output: 10/558/355
}
