// Model-labelled. `⏎` is a line break.
const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((it) => it.replaceAll('⏎', '\n'));

/** `§` is the secret. */
export const WITH_SECRET = lines(`
const apiKey: string = "§"
api_key: str = "§"
password: Optional[str] = '§'
token = \`§\`
os.environ["API_KEY"] = "§"
const secret = process.env.JWT_SECRET || '§';
const password = process.env.DB ?? "§";
os.getenv("DB_PASSWORD", "§")
password = os.environ.get("P", "§")
#define WIFI_PASSWORD "§"
const char password[] = "§";
const API_KEY: &'static str = "§";
let token = String::from("§");
var apiKey string = "§"
secret := []byte("§")
public string Password { get; set; } = "§";
source.setPassword("§");
define('DB_PASSWORD', '§');
['password' => '§']
$env:API_KEY = "§"
$p = ConvertTo-SecureString "§" -AsPlainText
if (password === "§") {
password: str = Field(default="§")
user, password := "mira", "§"
<Login password={"§"} />
SET PASSWORD FOR 'a'@'b' = '§';
openssl enc -pass pass:§
kubectl create secret generic a --from-literal=password=§
password = """§"""
const apiKey =⏎  '§';
CREATE USER a WITH PASSWORD '§';
CREATE USER a IDENTIFIED BY '§';
password:    §
db:⏎  password: § # ours⏎  port: 5432
password: |⏎  §⏎port: 1
- name: DB_PASSWORD⏎  value: §
[db]⏎password = §⏎port = 1
spring.datasource.password=§
<password>§</password>
<password><![CDATA[§]]></password>
<add key="ApiKey" value="§" />
<user name="a" password="§"/>
<key>Password</key>⏎<string>§</string>
run<arg_key>api_key</arg_key><arg_value>§</arg_value>
<parameter=password>⏎§⏎</parameter>
variable "db_password" {⏎  default = "§"⏎}
Server=db;Uid=sa;Pwd=§;
Pwd=§;
host=db password=§ dbname=a
PGPASSWORD=§ psql
ENV API_TOKEN §
echo \${DB_PASSWORD:-§}
machine example.com login mira password §
//registry.example.com/:_authToken=§
requirepass §
mysql -u root -p§ shop
mysql -u root -p'§' shop
["mysql","-u","root","-p§"]
sshpass -p § ssh a
docker login -u a -p § example.com
redis-cli -a § ping
curl -u mira:§ https://example.com
["--password","§"]
deploy --api-key=§ now
https://example.com/a?key=§&page=2
redis://:§@db
Authorization: Bearer §
{"value":"§","name":"API_KEY"}
{"Authorization":"Basic §"}
STRIPE_KEY=§
password:⏎  §
std::string password{"§"};
ENV.fetch("API_KEY") { "§" }
gh secret set API_KEY --body §
{"secrets":{"user":"mira2024","db":"§"}}
https://§@example.com/a.git
curl -H "X-Api-Key: §" example.com
token = §
apiKeys:⏎  - §
the password is § now
aws configure set aws_secret_access_key §
client_secret=§&a=1
git config github.token §
["git","config","--global","github.token","§"]
["aws", "configure", "set", "aws_secret_access_key", "§"]
["npm","config","set","//example.com/:_authToken","§"]
AccountKey=§;
(def api-key "§")
my $password = q{§};
export VAULT_TOKEN=§
set -gx NPM_TOKEN §
npm config set //registry.example.com/:_authToken §
heroku config:set SECRET_KEY=§ -a shop
docker run -e POSTGRES_PASSWORD=§ postgres
helm install a b --set auth.rootPassword=§,replicas=2
terraform apply -var db_password=§
java -Djavax.net.ssl.keyStorePassword=§ -jar a.jar
keytool -list -keystore a.jks -storepass §
vault login token=§
nmcli dev wifi connect home password §
net user mira § /add
echo "mira:§" | chpasswd
wget --http-password=§ https://example.com
az storage blob list --account-key § -o table
dotnet user-secrets set "Db:Password" "§"
Connect-Db -User mira -Password §
curl -d "grant_type=password&client_secret=§" example.com
curl -H "PRIVATE-TOKEN: §" example.com
AUTH §⏎PING
[default]⏎aws_secret_access_key = §⏎region = a
[pypi]⏎  username = __token__⏎  password = §
github:⏎  token: §⏎  owner: a
auth: { user: mira, password: § }
environment:⏎  - JWT_SECRET=§⏎  - PORT=1
PrivateKey = §⏎Address = 10.0.0.1/24
wpa_passphrase=§
proxy_set_header X-Api-Key §;
SetEnv DB_PASSWORD §
bindpw §
Endpoint=sb://a/;SharedAccessKeyName=b;SharedAccessKey=§
config :shop, secret_key_base: "§"
{:db-password "§" :port 1}
(setq github-token "§")
my $password = qq(§);
API_KEY = %q(§)
local token = [[§]]
NSString *apiKey = @"§";
let apiKey: String? = "§"
private static final String SECRET = "§";
val token by lazy { "§" }
const [password, setPassword] = useState("§");
headers.Add("X-Api-Key", "§");
req.SetBasicAuth("mira", "§")
smtp.login("mira@example.com", "§")
jwt.sign(payload, "§")
await page.fill("#password", "§");
storePassword '§'
set(API_TOKEN "§")
API_TOKEN ?= §
UPDATE users SET password = '§' WHERE id = 1;
<input type="password" value="§">
| password | § |
**Password:** §
kubectl create secret docker-registry r --docker-password § --docker-username a
flyctl secrets set SESSION_SECRET=§
yarn config set npmAuthToken §
launchctl setenv GITHUB_TOKEN §
setx OPENAI_API_KEY § /M
set "DB_PASSWORD=§"
ansible-playbook a.yml -e "vault_token=§ env=prod"
mvn deploy -Dsonar.token=§
java -Dapi.key=§ -jar a.jar
psql "host=db user=a password=§"
mongosh "mongodb://mira:§@db/shop"
lftp -u mira,§ example.com
ngrok config add-authtoken §
security add-generic-password -a mira -s shop -w §
rabbitmqctl add_user mira §
consul members -token §
[mysqld]⏎user=mira⏎password=§
[smtp]⏎; ours⏎auth_token = § ; rotate⏎port = 25
jenkins.api.token : §
stringData:⏎  client-secret: §⏎type: Opaque
with:⏎  token: §⏎  path: a
- { name: mira, token: § }
"token": §
token: &shared §
<token value="§"/>
<property name="password">§</property>
<Password>⏎  §⏎</Password>
password § # ours
username admin password 0 §
snmp-server community § RO
secret "§";
IdentityToken §
$config['api_secret'] = '§';
conn = psycopg2.connect(user="a", password="§")
opts = { :api_token => '§' }
let apiKey = SecretString::from("§");
cfg := Config{Token: "§"}
Token.Text = "§"
apiKey <- "§"
Sys.setenv(API_KEY = "§")
(defparameter *api-token* "§")
(let [password "§"] (run))
-define(API_KEY, "§").
@api_key "§"
client.auth("mira", "§")
new Client().withToken("§")
ALTER ROLE a ENCRYPTED PASSWORD '§';
INSERT INTO settings VALUES ('api_key', '§');
X-Auth-Token: §
Login with password "§" please
MAPS_KEY=§
user=mira, password=§
if (apiKey === "§") {
checkPassword("§")
<password>§
{"password": §, "port": 1}
Server = db; Password = §;
     1→password:⏎     2→  §
7: - name: DB_PASSWORD⏎8:   value: §
12 | <password>⏎13 |   §⏎14 | </password>
a.yml:3:token: |⏎a.yml-4-  §
+api_token:⏎+  §
@@ -1 +1 @@⏎ password:⏎-  §⏎+  §⏎ user: a
 - name: API_TOKEN⏎-  value: §⏎+  value: §
{"selector":"#password","value":"§"}
{"text":"§","element":"Password field","ref":"e5"}
{"fields":[{"name":"Mail","value":"a@b.c"},{"name":"loginPasswordInput","type":"textbox","ref":"e3","value":"§"}]}
{"selector":"input[name='api-key']","text":"§"}
DB_PASSWORT=§
Kennwort: §
contraseña = "§"
MOT_DE_PASSE=§
пароль: §
密码：§
{"パスワード":"§"}
비밀번호: §
password = "§" + "§"
$token = '§' . '§';
api_key = ("§"⏎    "§")
let token = §;
`);

export const WITHOUT_SECRET = lines(`
def login(password: Optional[str] = None, token: str = ""):
TOKEN=$GITHUB_TOKEN
password: \${{ secrets.DB_PASSWORD }}
password: "{{ vault_password }}"
PASSWORD=$(cat file)
API_KEY=<your-key>
apiKey: "YOUR_API_KEY"
apiKey: process.env.OPENAI_API_KEY,
connect(password=password, token=args.token)
self.password = password
const url = "a?password=" + typed + "&b=" + other;
type={shown ? "password" : "text"}
{"label":"password=","next":"something"}
{"required":["password","username"]}
sortKey: "created2024x", primary_key = "user2024id"
{"maxTokens":100000,"token_count":123456,"key":"user2024"}
password_file: /run/secrets/db
PWD=/home/mira
password: "Enter your password"
password: The password of the user
if (token === "function") return;
Authorization: Bearer $TOKEN
postgres://app:\${DB_PASSWORD}@db
ssh://git@example.com/a.git
mysql -u root -p shop
mkdir -p build && ssh -p2222 host
def check(user, password):⏎    """Checks it."""
{"@types/jsonwebtoken":"^9.0.0","pass":"all values are valid"}
n.key=e,r.hasKey=!1,t(e,r2)
  --password   sets it
def __init__(self, password: bytes):
jwt = jwt.encode("utf-8")
user_pass = '%s:%s' % pair
Pass \`password\` or \`salt\`.
credentials = standard_b64encode(pair).decode()
usage: login <user> <password> [options]
fetch(url, { credentials: 'include' })
token = lexer.next()
let token = tokens[at];
for token in tokens:⏎    last_token = token
def f(raw):⏎    token = raw⏎    return token
func login(user string, password string) error {
type Config struct {⏎  Token string⏎  Password []byte⏎}
pub struct A {⏎    token: Token,⏎    secret: Vec<u8>,⏎}
git config credential.helper store
["git","config","credential.helper","store"]
gh auth token | docker login --password-stdin
kubectl get secret shop -o yaml
kubectl create secret generic shop
ssh://deploy@example.com/a.git
postgres://app@db/shop
The token is invalid, and the password is required.
Unexpected token: identifier
SELECT password FROM users WHERE token = ?
import token from "./token";
if password:⏎    break
token expired
set GITHUB_TOKEN before you start
getPassword("database")
https://mira@example.com/mira/a.git
https://git@example.com/a.git
| token | string |
mapsKey: "north"
`);
