// Package zones returns the time zone at a longitude and latitude. Its boundaries are too large for the browser, which
// asks the server.
package zones

import (
	"fmt"
	"math"
	"time"
	_ "time/tzdata" // a container may have no time zone database

	"gnomon/sun"
)

// At returns the time zone of a place. On the open sea it is a nautical one, such as Etc/GMT+2.
func At(lon, lat float64) sun.Zone {
	location, err := time.LoadLocation(nameAt(math.Remainder(lon, 360), lat))
	if err != nil {
		panic(err) // a test loads every name
	}
	return sun.ZoneOf(location)
}

func nameAt(lon, lat float64) string {
	// Each zone was simplified separately, by up to 0.001°, leaving slivers between zones. So nearby points are tried.
	for _, reach := range [...]float64{0, 0.0005, 0.002, 0.008} {
		for _, step := range [...][2]float64{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			for _, region := range regions() {
				if region.contains(lon+reach*step[0], lat+reach*step[1]) {
					return region.zone
				}
			}
		}
	}
	return fmt.Sprintf("Etc/GMT%+d", -int(math.Round(lon/15))) // these names are positive to the west
}
