package config

// IMAP names the mailbox that receives the mail's "more" and "less" links.
type IMAP struct {
	Host string `yaml:"host" doc:"The IMAP server, such as imap.gmail.com."`
}
