package config

// Notes holds the settings for reading an Obsidian vault and writing from it.
type Notes struct {
	Vault     Path     `yaml:"vault" doc:"An Obsidian vault. It is then the only source, and the profile is private."`
	Ignore    []string `yaml:"ignore" doc:"Notes and folders of the vault to leave out, such as Journal or Work/**/draft*."`
	DustAfter Duration `yaml:"dust_after" default:"90d" doc:"How long an unlinked note lies untouched before it is collecting dust."`
	Goals     []string `yaml:"goals" doc:"What your writing should achieve. report write scores its angles against these."`
}
