package source

import "gnomon/internal/state"

// nightView is Haight Street after dark, with a row of street lamps and a floodlight over the roofs.
func nightView() View {
	const lamps, firstLon, firstLat, lonStep, latStep, kerbLat = 8, -122.44590, 37.770130, -0.00033, -0.0000418, 0.00006
	view := newView("Haight at night", -122.44545, 37.77000, 138, 272, -26, "2026-10-22T21:30:00-07:00")
	var lights []any
	for i := range lamps {
		kerb := float64(i%2*2-1) * kerbLat
		lights = append(lights, state.Fields{"lon": firstLon + float64(i)*lonStep, "lat": firstLat + float64(i)*latStep + kerb, "above": 7, "intensity": 2200, "range": 45})
	}
	view.State["lights"] = append(lights, state.Fields{
		"type": "spot", "lon": -122.44640, "lat": 37.77075, "above": 32, "heading": 235, "pitch": -22, "angle": 55, "color": "#cfe0ff", "intensity": 250000, "range": 220,
	})
	return view
}
