package assets

import (
	"gnomon/internal/render"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
)

// Plan holds the site plan's image on one device.
type Plan struct {
	Loading bool

	host      Host
	renderer  *render.Renderer
	onArrival func()
	url       string
	texture   *render.PlanTexture
}

// SetDevice starts afresh with a device's renderer, which is nil if the device is lost.
func (p *Plan) SetDevice(host Host, renderer *render.Renderer, onArrival func()) {
	*p = Plan{host: host, renderer: renderer, onArrival: onArrival}
}

// Texture returns a plan's image once it has loaded. Asking for another plan, or for nil, frees the last.
func (p *Plan) Texture(plan *state.Plan) *render.PlanTexture {
	url := ""
	if plan != nil {
		url = plan.URL
	}
	if url != p.url {
		p.renderer.RemovePlan(p.texture)
		p.texture = nil
		p.url = url
		p.Loading = plan != nil
		if p.Loading {
			p.fetch(p.renderer, url)
		}
	}
	return p.texture
}

func (p *Plan) fetch(renderer *render.Renderer, url string) {
	p.host.FetchPlan(url, func(image gpu.Image, aspect float64, err error) {
		if renderer != p.renderer {
			return
		}
		var texture *render.PlanTexture
		if err == nil {
			texture = renderer.AddPlan(image, aspect)
		}
		if p.url != url || !p.Loading {
			renderer.RemovePlan(texture)
			return
		}
		p.texture = texture
		p.Loading = false
		p.onArrival()
		if err != nil {
			p.host.Problem(notShown(url, err))
		}
	})
}
