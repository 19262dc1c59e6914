package viewer

import (
	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/internal/render/gpu"
)

// planFile is the site plan that a device was last asked to hold.
type planFile struct {
	url     string
	loading bool
	picture *render.PlanPicture
}

func (v *Viewer) placePlan() {
	w, plan, url := v.world, v.state.Plan, ""
	if plan != nil {
		url = plan.URL
	}
	if url != w.plan.url {
		w.renderer.RemovePlan(w.plan.picture)
		if w.plan = (planFile{url: url, loading: plan != nil}); plan != nil {
			v.fetchPlan(w, url)
		}
	}
	if v.frame.Plan.Picture = w.plan.picture; plan != nil {
		v.frame.Plan.Plan, v.frame.Plan.Centre = *plan, globe.Place{Lon: plan.Lon, Lat: plan.Lat, Height: v.groundM(plan.Lon, plan.Lat)}
	}
}

func (v *Viewer) fetchPlan(w *world, url string) {
	v.host.FetchPlan(url, func(image gpu.Handle, aspect float64, err error) {
		if w != v.world {
			return
		}
		var picture *render.PlanPicture
		if err == nil {
			picture = w.renderer.AddPlan(image, aspect)
		}
		if w.plan.url != url || !w.plan.loading {
			w.renderer.RemovePlan(picture)
			return
		}
		w.plan.picture, w.plan.loading = picture, false
		if v.invalidate(); err != nil {
			v.host.Problem(fileName(url) + " is not shown: " + err.Error() + ".")
		}
	})
}
