package config

// Destinations says where digests go.
type Destinations struct {
	Deliver []string `yaml:"deliver" enum:"email,folder,telegram,notion,feishu,webhook,atom,audio" doc:"Where the digest goes. The default is email, when it is set up."`
	Email   Email    `yaml:"email" doc:"The SMTP server and the recipients. The password is the secret SMTP_PASSWORD."`
	Audio   Audio    `yaml:"audio" doc:"How the digest is spoken."`
}

// Email holds the SMTP settings.
type Email struct {
	Host     string   `yaml:"host" doc:"The SMTP server, such as smtp.gmail.com."`
	Port     int      `yaml:"port" min:"1" max:"65535" doc:"The default is 587, or 465 with implicit TLS."`
	TLS      string   `yaml:"tls" enum:"starttls,implicit,none" doc:"With none, a password is sent only to loopback."`
	Username string   `yaml:"username" doc:"The login name, if the server asks for one."`
	From     string   `yaml:"from" doc:"The sender's address."`
	To       []string `yaml:"to" doc:"The recipients' addresses."`
}

// Audio says how a digest is spoken.
type Audio struct {
	Speech Endpoint `yaml:"speech" doc:"An OpenAI-compatible speech endpoint, instead of a local engine."`
}
