"""Names of places, tools, jobs and kin. Grammar cannot tell "I moved to Porto" from "I moved to Linear"."""

from mnemo.facts.wording import word_set

# Countries, regions and larger cities, less those that also name a well-known tool, such as Phoenix.
PLACES = word_set("""
    afghanistan albania algeria america argentina armenia australia austria bangladesh belgium bolivia bosnia brazil
    britain bulgaria cambodia canada chile china colombia costa_rica croatia cuba cyprus czechia denmark ecuador egypt
    england estonia ethiopia finland france georgia germany ghana greece hungary iceland india indonesia iran iraq
    ireland israel italy jamaica japan jordan kazakhstan kenya korea latvia lebanon lithuania luxembourg malaysia malta
    mexico morocco nepal netherlands new_zealand nigeria norway pakistan panama peru philippines poland portugal qatar
    romania russia rwanda saudi_arabia scotland serbia singapore slovakia slovenia south_africa south_korea spain
    sri_lanka sweden switzerland taiwan tanzania thailand tunisia turkey uae uganda uk ukraine united_kingdom
    united_states uruguay us usa venezuela vietnam wales
    alabama alaska alberta arizona arkansas bali bavaria bay_area british_columbia california colorado connecticut
    cornwall florida hawaii idaho illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan
    minnesota missouri montana nebraska nevada new_jersey new_mexico north_carolina ohio oklahoma ontario oregon
    pennsylvania quebec queensland tennessee texas utah vermont virginia washington wisconsin yorkshire
    aarhus aberdeen amsterdam antwerp athens barcelona basel belfast belgrade bergen berlin bern bilbao birmingham
    bologna bordeaux braga bratislava brighton bristol brno brussels bucharest budapest cambridge cardiff coimbra
    cologne copenhagen cork dresden dublin edinburgh eindhoven florence frankfurt gdansk geneva ghent glasgow
    gothenburg graz hague hamburg helsinki istanbul krakow kraków kyiv lausanne leeds leipzig lille lisbon liverpool
    ljubljana london lyon madrid malaga malmo malmö manchester marseille milan moscow munich nantes naples newcastle
    nottingham oslo oxford paris porto prague reykjavik riga rome rotterdam seville sheffield sofia stockholm stuttgart
    tallinn tampere tbilisi toulouse trondheim turin utrecht valencia vienna vilnius warsaw wroclaw york zagreb zurich
    zürich atlanta austin baltimore bogota bogotá boston boulder brooklyn buenos_aires calgary chicago cleveland dallas
    denver detroit edmonton guadalajara halifax houston las_vegas lima los_angeles medellin mexico_city miami
    minneapolis montevideo montreal nashville new_orleans new_york new_york_city nyc oakland orlando ottawa
    philadelphia pittsburgh portland raleigh rio rio_de_janeiro sacramento salt_lake_city san_antonio san_diego
    san_francisco san_jose santiago sao_paulo são_paulo seattle tampa toronto tucson vancouver winnipeg
    abu_dhabi abuja accra adelaide ankara auckland bangalore bangkok beijing bengaluru brisbane busan cairo canberra
    cape_town casablanca chennai christchurch delhi dhaka doha dubai hanoi hong_kong hyderabad jakarta johannesburg
    kampala karachi kigali kolkata kuala_lumpur kyoto lagos lahore manila melbourne mumbai nairobi new_delhi osaka perth
    pune riyadh seoul shanghai shenzhen sydney taipei tehran tel_aviv tokyo wellington
""")

TOOLS = word_set("""
    android angular ansible arch asana aws azure bash bazel biome blender bun c# c++ cargo chrome clojure confluence css
    cursor debian deno discord django docker eclipse elixir emacs eslint excel fastapi fedora figma firefox fish flask
    flutter gcp git github gitlab gmail go golang google gradle graphql haskell helix html intellij ios iphone java
    javascript jest jetbrains jira jupyter kafka kotlin kubernetes linear linux mac macbook macos make markdown maven
    mongodb mypy mysql neovim nix nixos node notion npm nvim obsidian outlook pandas photoshop php pip playwright pnpm
    podman poetry polars postgres postgresql powerpoint powershell prettier pycharm pytest python rails react redis ruby
    ruff rust safari salesforce scala slack sql sqlite svelte swift tailwind teams terminal terraform tmux typescript
    ubuntu unity uv vim vite vitest vs vscode vue webpack windows word wsl xcode yarn zed zoom zsh
""")

# Trades that are seldom also a pastime: "I am a writer" need not replace "I am a nurse".
JOBS = word_set("""
    accountant administrator analyst architect attorney auditor barista bartender biologist carpenter cashier ceo cfo
    chef chemist consultant cto dentist designer dev developer dietitian director doctor economist electrician engineer
    firefighter journalist lawyer lecturer librarian manager mechanic midwife nurse officer optometrist paralegal
    paramedic pharmacist physician physicist physio physiotherapist plumber pm professor programmer psychologist
    realtor receptionist recruiter researcher scientist solicitor sre statistician surgeon sysadmin teacher technician
    therapist translator vet veterinarian welder
""")

# The people and animals in someone's life.
KIN = word_set("""
    aunt baby boss boyfriend brother brothers cat cats child children co-founder cofounder cousin dad daughter daughters
    dog dogs eldest family father father-in-law father_in_law fiance fiancee fiancé fiancée flatmate gf girlfriend
    granddaughter grandfather grandkids grandma grandmother grandpa grandson horse hubby husband in-laws kid kids kitten
    manager mom mother mother-in-law mother_in_law mum nephew niece oldest parents parrot partner pet pets puppy rabbit
    roommate sister sisters son sons spouse stepdaughter stepson teenager toddler twins uncle wife youngest
""")
